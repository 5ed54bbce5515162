"""Names the symbols that Fortran's bindings may have for MPI's functions."""
from typing import Dict, Iterator

from header import Function, Header

# `use mpi` has a second form of these, which gives a C pointer.
POINTER_FORMS = {"MPI_Alloc_mem", "MPI_Win_allocate", "MPI_Win_allocate_shared",
                 "MPI_Win_shared_query"}


def endings(function: Function) -> Iterator[str]:
    forms = ["f08"]
    if any(parameter.type.endswith("void *") for parameter in function.parameters):
        forms.append("f08ts")
    if function.name.endswith("_c"):
        yield from (f"_{form}_large_" for form in forms)
        return
    yield "_"
    yield from (f"_{form}_" for form in forms)
    if function.name in POINTER_FORMS:
        yield "_cptr_"


def fortran_symbols(header: Header) -> Dict[str, str]:
    """Maps each symbol to its C function.

    All end in one underscore, as with every current compiler. The names without it are left alone,
    since programs have variables such as `mpi_comm_size`.
    """
    symbols = {}
    for function in header.functions:
        prefix, stem = function.plain_name.lower().split("_", 1)
        for ending in endings(function):
            prefixes = [prefix, f"p{prefix}"]
            if header.abi == "ABI_MPICH" and "f08" in ending:
                prefixes.append(f"p{prefix}r")
            symbols.update({f"{each}_{stem}{ending}": function.name for each in prefixes})
    return symbols
