"""Says which of the probe's hand-written functions each MPI function calls, and with what.

A family is listed once, by its blocking form; its immediate, persistent and large-count forms
follow from that.
"""
import re
from dataclasses import dataclass, replace
from typing import Dict, Optional

from accesses import WINDOWS, file_meaning
from header import Function
from statements import (DEFER, ENTER, LEAVE, LEAVE_RECEIVED, LEAVE_REQUEST, LEAVE_TRANSFER,
                        OWN_STATUS, RETURNED, SAVE_REQUEST, WAITED, Meaning, Statements, on_success)

PERSISTENT = "WEFT_MPI_PERSISTENT"


@dataclass(frozen=True)
class Transfer:
    """What the forms of a send, receive or collective share. FLAGS stands for the form's flags."""
    parameters: str
    entry: Statements
    receives: bool = False
    waits: bool = True

    def entering(self, flags: str) -> Statements:
        return tuple(statement.replace("FLAGS", flags) for statement in self.entry)

    def blocking(self) -> Meaning:
        if self.receives:
            return Meaning(f"{self.parameters} status", (*OWN_STATUS, *self.entering("0")),
                           (WAITED, LEAVE_RECEIVED))
        return Meaning(self.parameters, self.entering("0"),
                       (WAITED if self.waits else RETURNED, LEAVE_TRANSFER))

    def requesting(self, flags: str) -> Meaning:
        return Meaning(self.parameters, self.entering(flags), (RETURNED, LEAVE_REQUEST))


def send(count: str = "count") -> str:
    return f"weft_mpi_enter_send(&call, FLAGS, comm, to, tag, weft_mpi_bytes({count}, type))"


def blocks(address: str, count: str, datatype: str) -> str:
    """A name in the plural is an array; COUNTS stands for the field that has its width."""
    count_field = "COUNTS" if count.endswith("s") else "count"
    type_field = "types" if datatype.endswith("s") else "type"
    return (f"&(struct weft_mpi_blocks){{.address = {address}, .{count_field} = {count}, "
            f".{type_field} = {datatype}}}")


def collective(entry: str, parameters: str) -> Transfer:
    names = parameters.split()
    fields = [".comm = comm", ".flags = FLAGS"]
    if "root" in names:
        fields.append(".root = root")
    for side in ("send", "receive"):
        described = [name for name in names if name.startswith(side)]
        if described:
            fields.append(f".{side} = {blocks(*described)}")
    arguments = f"&(struct weft_mpi_collective){{{', '.join(fields)}}}"
    return Transfer(parameters, (f"weft_mpi_enter_{entry}(&call, {arguments})",))


RECEIVE = "weft_mpi_enter_receive(&call, FLAGS, comm, from, tag)"
EXCHANGE = (send(), "weft_mpi_add_receive(&call, 0, comm, from, from_tag)")
SEND_ONE, SEND_EACH = "send send_count send_type", "send send_counts _ send_type"
RECEIVE_ONE = "receive receive_count receive_type"
RECEIVE_EACH = "receive receive_counts _ receive_type"
REDUCTION = "send _ send_count send_type _"

TO_ALL = {
    "allgather": ("allgather", f"{SEND_ONE} {RECEIVE_ONE} comm"),
    "allgatherv": ("allgather", f"{SEND_ONE} {RECEIVE_EACH} comm"),
    "alltoall": ("alltoall", f"{SEND_ONE} {RECEIVE_ONE} comm"),
    "alltoallv": ("alltoall", f"{SEND_EACH} {RECEIVE_EACH} comm"),
    "alltoallw": ("alltoall", f"{SEND_EACH}s {RECEIVE_EACH}s comm"),
}

TRANSFERS: Dict[str, Transfer] = {
    **{name: Transfer("_ count type to tag comm", (send(),), waits=name == "ssend")
       for name in ("send", "bsend", "rsend", "ssend")},
    "recv": Transfer("_ _ _ from tag comm", (RECEIVE,), receives=True),
    "mrecv": Transfer("_ _ _ message", ("weft_mpi_enter_claim(&call, message)",), receives=True),
    "sendrecv": Transfer("_ count type to tag _ _ _ from from_tag comm", EXCHANGE, receives=True),
    "sendrecv_replace": Transfer("_ count type to tag from from_tag comm", EXCHANGE, receives=True),
    "barrier": collective("barrier", "comm"),
    "bcast": collective("bcast", f"{SEND_ONE} root comm"),
    "gather": collective("gather", f"{SEND_ONE} {RECEIVE_ONE} root comm"),
    "gatherv": collective("gather", f"{SEND_ONE} {RECEIVE_EACH} root comm"),
    "scatter": collective("scatter", f"{SEND_ONE} {RECEIVE_ONE} root comm"),
    "scatterv": collective("scatter", f"{SEND_EACH} {RECEIVE_ONE} root comm"),
    "reduce": collective("reduce", f"{REDUCTION} root comm"),
    **{name: collective(name, f"{REDUCTION} comm") for name in ("allreduce", "scan", "exscan")},
    "reduce_scatter_block": collective("reduce_scatter", f"{REDUCTION} comm"),
    "reduce_scatter": collective("reduce_scatter", "send _ send_counts send_type _ comm"),
    **{prefix + name: collective(prefix + entry, parameters)
       for name, (entry, parameters) in TO_ALL.items() for prefix in ("", "neighbor_")},
}


def partitioned(parameters: str, entry: str) -> Meaning:
    return Transfer(parameters, (entry,)).requesting(f"{PERSISTENT} | WEFT_MPI_PARTITIONED")


def poll(parameters: str) -> Meaning:
    return Meaning(parameters, (DEFER,), ("weft_mpi_finish_poll(&call, result, flag)",))


def completes_one(parameters: str, entry: str, completed: str, flag: str) -> Meaning:
    return Meaning(parameters, (SAVE_REQUEST, *OWN_STATUS, entry),
                   (f"weft_mpi_finish_one(&call, result, {completed} ? saved : MPI_REQUEST_NULL, "
                    f"{flag}, status)",))


def completes_many(form: str, entry: str, outputs: str, arguments: str) -> Meaning:
    own_status, statuses = (OWN_STATUS, "NULL") if form == "any" else ((), "&statuses")
    return Meaning(f"count requests {outputs}",
                   ("struct weft_mpi_batch batch", *own_status, entry,
                    f"weft_mpi_batch_save(&batch, &call, count, requests, {statuses})"),
                   (f"weft_mpi_finish_{form}(&call, &batch, result, {arguments})",))


def starts(parameters: str, count: str) -> Meaning:
    return Meaning(parameters, (ENTER, f"weft_mpi_start(&call, {count}, requests)"),
                   (RETURNED, LEAVE_TRANSFER))


def made(parameters: str, origin: str = "DERIVED", word: str = "0", leave: str = LEAVE) -> Meaning:
    return on_success(parameters,
                      f"weft_mpi_comm_made(&call, *made, parent, WEFT_MPI_{origin}, {word})", leave)


def grouped(parameters: str, tag: str) -> Meaning:
    return on_success(parameters, f"weft_mpi_comm_grouped(&call, *made, {tag})")


def connected(origin: str) -> Meaning:
    return on_success("port _ root parent made",
                      f"weft_mpi_comm_connected(&call, *made, parent, WEFT_MPI_{origin}, root, "
                      "port)")


def immediate_exchange(family: str) -> Meaning:
    entry = (send(), "weft_mpi_add_immediate_receive(&call, comm, from, from_tag)")
    return replace(TRANSFERS[family], entry=entry).requesting("0")


PARTED = on_success("parent", "weft_mpi_comm_parted(&call, *made, parent)")
WAITS = Meaning(after=(WAITED, LEAVE))
INIT = on_success("", "weft_mpi_world_started(&call)")

OTHERS: Dict[str, Meaning] = {
    **{f"i{name}": immediate_exchange(name) for name in ("sendrecv", "sendrecv_replace")},
    "psend_init": partitioned("_ partitions count type to tag comm",
                              send("(MPI_Count)((uint64_t)partitions * (uint64_t)count)")),
    "precv_init": partitioned("_ _ _ _ from tag comm", RECEIVE),
    "mprobe": Meaning(
        "from tag comm message status", (*OWN_STATUS, RECEIVE.replace("FLAGS", "0")),
        (WAITED, "weft_mpi_leave_matched(&call, result == MPI_SUCCESS, message, status)")),
    "improbe": Meaning("from tag comm flag message status", (*OWN_STATUS, DEFER), (
        "weft_mpi_finish_improbe(&call, result, flag, comm, from, tag, message, status)",)),
    "probe": WAITS,
    "iprobe": poll("_ _ _ flag"),
    "parrived": poll("_ _ flag"),
    "request_get_status": Meaning("handle flag status", (*OWN_STATUS, DEFER), (
        "weft_mpi_finish_peek(&call, result, handle, flag, status)",)),
    "win_test": poll("_ flag"),
    "wait": completes_one("request status", ENTER, "weft_mpi_accepted(result)", "NULL"),
    "test": completes_one("request flag status", DEFER,
                          "weft_mpi_accepted(result) && flag && *flag", "flag"),
    "waitany": completes_many("any", ENTER, "index status", "index, NULL, status"),
    "testany": completes_many("any", DEFER, "index flag status", "index, flag, status"),
    "waitall": completes_many("all", ENTER, "statuses", "NULL, statuses"),
    "testall": completes_many("all", DEFER, "flag statuses", "flag, statuses"),
    **{name: completes_many("some", entry, "done indices statuses", "done, indices, statuses")
       for name, entry in (("waitsome", ENTER), ("testsome", DEFER))},
    "start": starts("requests", "1"),
    "startall": starts("count requests", "count"),
    "cancel": Meaning("request", (ENTER, "weft_mpi_emit_handle(&call, WEFT_MPI_CANCEL, WEFT_STAY, "
                                         "WEFT_HANDLE(weft_mpi_request_at(request)))")),
    "request_free": Meaning("request", (SAVE_REQUEST, ENTER), (
        RETURNED, "weft_mpi_leave_request(&call, WEFT_MPI_FREE, result, &saved)")),

    **{name: made("parent") for name in (
        "comm_dup", "comm_dup_with_info", "cart_create", "graph_create", "dist_graph_create",
        "dist_graph_create_adjacent", "intercomm_merge", "stream_comm_create",
        "stream_comm_create_multiplex")},
    **{name: made("parent", "COPIED", leave=LEAVE_REQUEST)
       for name in ("comm_idup", "comm_idup_with_info")},
    "comm_split": made("parent colour", word="(uint64_t)colour"),
    **{name: PARTED for name in ("comm_create", "comm_split_type", "cart_sub", "comm_shrink")},
    "comm_create_group": grouped("_ _ tag", "(uint64_t)tag"),
    "intercomm_create": grouped("_ _ _ _ tag", "(uint64_t)tag"),
    "comm_create_from_group": grouped("_ tag", "weft_mpi_hash_text(tag)"),
    "intercomm_create_from_groups": grouped("_ _ _ _ tag", "weft_mpi_hash_text(tag)"),
    "comm_join": grouped("", "0"),
    "comm_spawn": made("_ _ _ _ _ parent", "SPAWNED"),
    "comm_spawn_multiple": made("_ _ _ _ _ _ parent", "SPAWNED"),
    "comm_accept": connected("ACCEPTED"),
    "comm_connect": connected("CONNECTED"),
    "comm_set_name": on_success("comm name", "weft_mpi_comm_named(&call, comm, name)"),

    "init": INIT,
    "init_thread": INIT,
    "finalize": on_success("", "weft_mpi_world_finalized()"),
    "session_init": on_success("_ _ session", "weft_mpi_session_started(*session)"),
    "session_finalize": replace(on_success("session", "weft_mpi_session_finalized(saved)"),
                                before=("MPI_Session saved = session ? *session : 0", ENTER)),
}


def transfer_form(family: str) -> Optional[Meaning]:
    if family in TRANSFERS:
        return TRANSFERS[family].blocking()
    if family.startswith("i") and family[1:] in TRANSFERS:
        return TRANSFERS[family[1:]].requesting("0")
    if family.endswith("_init") and family[:-len("_init")] in TRANSFERS:
        return TRANSFERS[family[:-len("_init")]].requesting(PERSISTENT)
    return None


def meaning_of(function: Function) -> Meaning:
    family = re.sub(r"^MPIX?_|_c$", "", function.name).lower()
    meaning = (OTHERS.get(family) or WINDOWS.get(family) or transfer_form(family)
               or file_meaning(family, function))
    if meaning:
        return meaning
    if len(function.parameters) > 1 and function.parameters[-1].is_pointer_to("MPI_Request"):
        return Meaning(after=(RETURNED, LEAVE_REQUEST))
    return Meaning()
