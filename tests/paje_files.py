"""Makes small Pajé files, and reads any with pj_dump."""
import json
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from harness import SHARED, run, weft

SHAPES = {
    "ctype": "DefineContainerType Alias Type Name",
    "stype": "DefineStateType Alias Type Name",
    "etype": "DefineEventType Alias Type Name",
    "vtype": "DefineVariableType Alias Type Name Color:color",
    "ltype": "DefineLinkType Alias Type StartContainerType EndContainerType Name",
    "value": "DefineEntityValue Alias Type Name Color:color",
    "create": "CreateContainer Time:date Alias Type Container Name",
    "destroy": "DestroyContainer Time:date Type Name",
    "set": "SetState Time:date Type Container Value",
    "push": "PushState Time:date Type Container Value",
    "pop": "PopState Time:date Type Container",
    "reset": "ResetState Time:date Type Container",
    "event": "NewEvent Time:date Type Container Value",
    "var": "SetVariable Time:date Type Container Value:double",
    "add": "AddVariable Time:date Type Container Value:double",
    "sub": "SubVariable Time:date Type Container Value:double",
    "start": "StartLink Time:date Type Container Value StartContainer Key",
    "end": "EndLink Time:date Type Container Value EndContainer Key",
}
TWO_RANKS = """ctype P 0 Rank
stype S P State
etype E P Mark
vtype V P load "1 0 0"
ltype L 0 P P Message
create 0 a P 0 rank-0
create 0 b P 0 rank-1
"""
CORPUS = sorted((SHARED / "traces" / "paje").glob("*")) or [
    pytest.param(None, marks=pytest.mark.skip(reason="there is no ../shared/traces"))]


def paje_text(body, prelude=TWO_RANKS, **more_shapes):
    """The first word of each line names its shape. Fields are strings unless they say otherwise."""
    shapes = {**SHAPES, **more_shapes}
    ids = {name: str(number) for number, name in enumerate(shapes)}
    lines = []
    for name, shape in shapes.items():
        kind, *fields = shape.split()
        lines += [f"%EventDef Paje{kind} {ids[name]}",
                  *("% " + (field.replace(":", " ") if ":" in field else f"{field} string")
                    for field in fields), "%EndEventDef"]
    for line in (prelude + body).strip().split("\n"):
        first, blank, rest = line.strip().partition(" ")
        lines.append(ids.get(first, first) + blank + rest)
    return "\n".join(lines) + "\n"


def paje_file(body, prelude=TWO_RANKS, **more_shapes):
    Path("t.paje").write_text(paje_text(body, prelude, **more_shapes))
    return "t.paje"


def info(path, *options):
    return json.loads(weft("info", "--json", *options, path).stdout)


def rows(path, kind, columns, *options):
    found = json.loads(weft("dump", kind, "--json", *options, path).stdout)
    return [tuple(row[column] for column in columns.split()) for row in found]


def peer_rows(path, unit_ns, *flags):
    """What pj_dump finds, in nanoseconds. Variables are given by their starts."""
    found = {kind: [] for kind in ("State", "Link", "Event", "Variable", "Container")}
    for line in run("pj_dump", "-l", "12", *flags, path).stdout.splitlines():
        kind, _, name, *cells = line.split(", ")

        def time(index):
            return int((Decimal(cells[index]) * unit_ns).to_integral_value("ROUND_HALF_UP"))

        if kind == "State":
            found[kind].append((time(0), time(1), int(float(cells[3])), ", ".join(cells[4:])))
        elif kind == "Link":
            found[kind].append((time(0), time(1), ", ".join(cells[3:-3])))
        elif kind == "Event":
            found[kind].append((time(0), ", ".join(cells[1:])))
        elif kind == "Variable":
            found[kind].append((name, time(0), float(cells[3])))
        else:
            found[kind].append(cells[-1])
    return {kind: Counter(each) for kind, each in found.items()}
