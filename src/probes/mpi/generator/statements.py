"""The pieces that the meanings of MPI's functions are made of.

Parameters are named by position, since headers name them as they please. The statements see them,
and also `call`, `result`, and a new `request` or communicator (`made`).
"""
from dataclasses import dataclass
from typing import Tuple

Statements = Tuple[str, ...]

ENTER = "weft_mpi_enter(&call)"
DEFER = "weft_mpi_defer(&call)"
RETURNED = "weft_mpi_returned(&call, false)"
WAITED = "weft_mpi_returned(&call, true)"
LEAVE = "weft_mpi_leave(&call, 0)"
LEAVE_TRANSFER = "weft_mpi_leave_with(&call, result)"
LEAVE_RECEIVED = "weft_mpi_leave_received(&call, result, status)"
LEAVE_REQUEST = "weft_mpi_leave_request(&call, WEFT_MPI_REQUEST, result, request)"
OWN_STATUS = ("MPI_Status own_status", "status = weft_mpi_status_or(status, &own_status)")
SAVE_REQUEST = "MPI_Request saved = weft_mpi_request_at(request)"


@dataclass(frozen=True)
class Meaning:
    parameters: str = ""  # the leading ones; `_` is one that plays no part
    before: Statements = (ENTER,)
    after: Statements = (RETURNED, LEAVE)


def on_success(parameters: str, statement: str, leave: str = LEAVE) -> Meaning:
    return Meaning(parameters, after=(WAITED, f"if (result == MPI_SUCCESS) {statement}", leave))
