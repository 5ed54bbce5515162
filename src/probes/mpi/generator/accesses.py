"""The meanings of the calls on windows and files."""
import re
from dataclasses import replace
from typing import Dict, Optional

from header import Function
from statements import (LEAVE, LEAVE_REQUEST, LEAVE_TRANSFER, OWN_STATUS, RETURNED, WAITED, Meaning,
                        on_success)

BYTES = "weft_mpi_bytes(count, type)"
ELEMENT = "weft_mpi_bytes(1, type)"


def access(parameters: str, given: str, fetched: str) -> Meaning:
    return Meaning(parameters,
                   (f"weft_mpi_enter_access(&call, window, target, {given}, {fetched})",),
                   (RETURNED, LEAVE_TRANSFER))


def sync(parameters: str, kind: str, window: str = "window") -> Meaning:
    target = "&target" if "target" in parameters.split() else "NULL"
    return Meaning(parameters,
                   (f"weft_mpi_enter_sync(&call, {window}, {target}, WEFT_MPI_{kind})",),
                   (WAITED, LEAVE_TRANSFER))


def new_window(parameters: str) -> Meaning:
    return on_success(parameters, "weft_mpi_window_made(&call, *window, comm)")


# These also have a form that gives a request.
ACCESSES = {
    "put": access("_ count type target _ _ _ window", BYTES, "0"),
    "get": access("_ count type target _ _ _ window", "0", BYTES),
    "accumulate": access("_ count type target _ _ _ _ window", BYTES, "0"),
    "get_accumulate": access(
        "_ count type _ result_count result_type target _ _ _ op window",
        f"op == MPI_NO_OP ? 0 : {BYTES}", "weft_mpi_bytes(result_count, result_type)"),
}

WINDOWS: Dict[str, Meaning] = {
    **ACCESSES,
    **{f"r{name}": replace(meaning, after=(RETURNED, LEAVE_REQUEST))
       for name, meaning in ACCESSES.items()},
    "fetch_and_op": access("_ _ type target _ op window", f"op == MPI_NO_OP ? 0 : {ELEMENT}",
                           ELEMENT),
    "compare_and_swap": access("_ _ _ type target _ window", f"2 * {ELEMENT}", ELEMENT),

    "win_create": new_window("_ _ _ _ comm window"),
    "win_allocate": new_window("_ _ _ comm _ window"),
    "win_allocate_shared": new_window("_ _ _ comm _ window"),
    "win_create_dynamic": new_window("_ comm window"),
    "win_free": sync("window", "ON_WINDOW", window="window ? *window : 0"),

    "win_fence": sync("_ window", "FENCE"),
    "win_start": sync("_ _ window", "BEGIN_ACCESS"),
    "win_lock": sync("_ target _ window", "BEGIN_ACCESS"),
    "win_lock_all": sync("_ window", "BEGIN_ACCESS"),
    "win_complete": sync("window", "END_ACCESS"),
    "win_unlock": sync("target window", "END_ACCESS"),
    "win_unlock_all": sync("window", "END_ACCESS"),
    **{f"win_{name}": sync("target window", "FLUSH") for name in ("flush", "flush_local")},
    **{f"win_{name}_all": sync("window", "FLUSH") for name in ("flush", "flush_local")},
    "win_post": sync("_ _ window", "ON_WINDOW"),
    "win_wait": sync("window", "ON_WINDOW"),
    "win_sync": sync("window", "ON_WINDOW"),
}

FILE_TRANSFER = re.compile(r"file_(i?)(read|write)(_at)?(?:_all|_shared|_ordered)?(_begin|_end)?")


def enter_io(kind: str, size: str = "0", file: str = "file") -> str:
    return f"weft_mpi_enter_io(&call, {file}, WEFT_MPI_{kind}, {size})"


def file_transfer(immediate: str, direction: str, at: str, half: str) -> Meaning:
    parameters = f"file {'_ ' if at else ''}_ count type"
    leave = (WAITED, "weft_mpi_leave_io(&call, result, status)")
    if immediate:
        return Meaning(parameters, (enter_io(direction.upper(), BYTES),), (RETURNED, LEAVE_REQUEST))
    if half == "_begin":
        return Meaning(parameters, (enter_io("ON_FILE", BYTES),), (WAITED, LEAVE))
    if half == "_end":
        return Meaning("file _ status", (*OWN_STATUS, enter_io(direction.upper())), leave)
    return Meaning(f"{parameters} status", (*OWN_STATUS, enter_io(direction.upper(), BYTES)), leave)


def file_meaning(family: str, function: Function) -> Optional[Meaning]:
    transfer = FILE_TRANSFER.fullmatch(family)
    if transfer:
        return file_transfer(*transfer.groups(""))
    if family == "file_open":
        return on_success("_ path _ _ file", "weft_mpi_file_opened(&call, *file, path)")
    if family == "file_close":
        return Meaning("file", (enter_io("ON_FILE", file="file ? *file : 0"),), (WAITED, LEAVE))
    if function.parameters and function.parameters[0].type == "MPI_File":
        return Meaning("file", (enter_io("ON_FILE"),), (WAITED, LEAVE))
    return None
