"""Writes OTF2 archives, record by record, with the OTF2 library itself."""
import ctypes
import ctypes.util
from collections import Counter
from ctypes import c_char_p, c_uint64, c_void_p
from pathlib import Path

LIBRARY = ctypes.util.find_library("open-trace-format2") or ctypes.util.find_library("otf2")
NONE = 2**32 - 1
USER, OPENMP, MPI = 1, 3, 4
LOCATIONS, GROUP, SELF = 4, 5, 6
UINT8, UINT64, INT16, INT64, FLOAT, DOUBLE, STRING, REGION, SOURCE = 1, 4, 6, 8, 9, 10, 11, 14, 20
BARRIER, BCAST, ALLREDUCE, CREATE_HANDLE = 0, 1, 11, 17
CHUNK = 256 * 1024

PRE_FLUSH = ctypes.CFUNCTYPE(ctypes.c_uint8)(lambda: 1)
FLUSHING = (c_void_p * 2)(ctypes.cast(PRE_FLUSH, c_void_p), None)
otf2 = ctypes.CDLL(LIBRARY) if LIBRARY else None


def call(name, *arguments, result=None):
    """On the 64-bit systems that Weft runs on, every integer is passed in a word."""
    function = getattr(otf2, f"OTF2_{name}")
    function.restype = result or ctypes.c_int
    value = function(*(c_uint64(a) if isinstance(a, int) else
                       c_char_p(a.encode()) if isinstance(a, str) else a for a in arguments))
    assert value if result else value == 0, name
    return c_void_p(value)


def array(kind, values):
    return (kind * len(values))(*values)


class Location:
    def __init__(self, archive, number):
        self.archive, self.number = archive, number
        self.events = call("Archive_GetEvtWriter", archive.handle, number, result=c_void_p)
        self.local = call("Archive_GetDefWriter", archive.handle, number, result=c_void_p)

    def put(self, time, record, *fields, attributes=()):
        """An attribute is its id, its type and the bits of its value."""
        for attribute in attributes:
            call("AttributeList_AddAttribute", self.archive.list, *attribute)
        call(f"EvtWriter_{record}", self.events, self.archive.list, time, *fields)
        return self

    def enter(self, time, name, **options):
        return self.put(time, "Enter", self.archive.region(name), **options)

    def leave(self, time, name, **options):
        return self.put(time, "Leave", self.archive.region(name), **options)

    def call(self, start, end, name, *records):
        """The records, each a name and its fields, lie in the middle of the call."""
        self.enter(start, name)
        for record in records:
            self.put((start + end) // 2, *record)
        return self.leave(end, name)

    def map(self, kind, ids):
        table = call("IdMap_CreateFromUint32Array", len(ids), array(ctypes.c_uint32, ids), 0,
                     result=c_void_p)
        call("DefWriter_WriteMappingTable", self.local, kind, table)

    def offset(self, time, ticks):
        call("DefWriter_WriteClockOffset", self.local, time, ticks, ctypes.c_double(0))


class Archive:
    """Has a host, and `ranks` processes of one thread in communicator 0, the world."""

    def __init__(self, ranks=2, resolution=10**9, offset=0, name="t"):
        self.path, self.ids, self.counts, self.locations = f"{name}.otf2", {}, Counter(), []
        self.handle = call("Archive_Open", ".", name, 0, CHUNK, CHUNK, 1, 1, result=c_void_p)
        call("Archive_SetFlushCallbacks", self.handle, FLUSHING, None)
        for step in "SetSerialCollectiveCallbacks", "OpenEvtFiles", "OpenDefFiles":
            call(f"Archive_{step}", self.handle)
        self.definitions = call("Archive_GetGlobalDefWriter", self.handle, result=c_void_p)
        self.list = call("AttributeList_New", result=c_void_p)
        self.write("ClockProperties", resolution, offset, 10**6, 2**64 - 1)
        self.define("SystemTreeNode", "node1", "node", NONE)
        self.ranks = [self.thread(self.define("LocationGroup", f"rank {rank}", 1, 0, NONE))
                      for rank in range(ranks)]
        self.group(range(ranks), LOCATIONS)
        self.communicator("MPI_COMM_WORLD", self.group(range(ranks)), NONE)

    def string(self, text):
        if text not in self.ids:
            self.ids[text] = self.counts["String"]
            call("GlobalDefWriter_WriteString", self.definitions, self.ids[text], text)
            self.counts["String"] += 1
        return self.ids[text]

    def write(self, record, *fields):
        fields = [self.string(f) if isinstance(f, str) else f for f in fields]
        call(f"GlobalDefWriter_Write{record}", self.definitions, *fields)

    def define(self, record, *fields):
        """Gives it the next id of its kind."""
        kind = {"InterComm": "Comm", "MetricInstance": "MetricClass"}.get(record, record)
        self.write(record, self.counts[kind], *fields)
        self.counts[kind] += 1
        return self.counts[kind] - 1

    def thread(self, process, kind=1, name="thread"):
        self.locations.append(Location(self, self.define("Location", name, kind, 1, process)))
        return self.locations[-1]

    def region(self, name, file="", line=0):
        if ("region", name) not in self.ids:
            self.ids["region", name] = self.define("Region", name, name, "", 1, USER, 0, file,
                                                   line, line)
        return self.ids["region", name]

    def group(self, members, kind=GROUP, flags=0, paradigm=MPI):
        return self.define("Group", "", kind, paradigm, flags, len(members),
                           array(c_uint64, members))

    def communicator(self, name, group, parent=0):
        return self.define("Comm", name, group, parent, 0)

    def close(self):
        if not self.locations:  # the library insists on one
            Location(self, 0)
        call("Archive_Close", self.handle)
        return self.path


def repeat(archive, records, chunks):
    """Fills the first location with encoded records, which is quicker than a call for each."""
    archive.ranks[0].enter(0, "x")
    path = archive.close()
    events = Path(path).with_suffix("") / "0.evt"
    header_and_time = events.read_bytes()[:27]
    chunk = (header_and_time + records * (260_000 // len(records))).ljust(CHUNK, b"\0")
    events.write_bytes(chunk * chunks + header_and_time[:18] + b"\2\1")
    return path
