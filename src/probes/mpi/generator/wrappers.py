"""Writes the C text of one probe's wrappers."""
import re
from typing import List

from header import Function, Header, Parameter
from meanings import meaning_of
from statements import Meaning

INCLUDES = ("accesses", "batches", "callbacks", "collectives", "communicators", "control",
            "lifecycle", "messages")
HAND_WRITTEN = {"MPI_Pcontrol": "weft_mpi_wrap_pcontrol"}
STARTS_OR_ENDS = {"MPI_Init", "MPI_Init_thread", "MPI_Finalize", "MPI_Session_init",
                  "MPI_Session_finalize"}

# These get their own copy of all that they call. The others share one, to keep the build quick.
FREQUENT = {f"MPI_{name}" for name in (
    "Send", "Isend", "Recv", "Irecv", "Sendrecv", "Start", "Wait", "Test", "Iprobe",
    "Put", "Get", "Allreduce", "Barrier", "Bcast", "Reduce")}

# The wait function of MPICH's extended requests takes a double, which the thunks would not keep.
CALLBACK = re.compile(r"(?!MPIX_Grequest_wait_function)\w+_(function|function_[cx]|fn) \*")


def name_parameter(parameter: Parameter, index: int, listed: List[str]) -> str:
    if index < len(listed) and listed[index] != "_":
        return listed[index]
    if index >= len(listed) and parameter.is_pointer_to("MPI_Request"):
        return "request"
    if index >= len(listed) and parameter.is_pointer_to("MPI_Comm"):
        return "made"
    return f"argument{index}"


def name_parameters(function: Function, meaning: Meaning) -> List[str]:
    listed = meaning.parameters.split()
    if len(listed) > len(function.parameters):
        raise ValueError(f"{function.name} has fewer parameters than the standard gives it")
    return [name_parameter(parameter, index, listed)
            for index, parameter in enumerate(function.parameters)]


def wrapper(function: Function) -> str:
    meaning = meaning_of(function)
    names = name_parameters(function, meaning)
    named = list(zip(function.parameters, names))
    declarations = ", ".join(parameter.declare(name) for parameter, name in named) or "void"
    forward = f"next({', '.join(names)})"
    counts = "large_counts" if function.name.endswith("_c") else "counts"
    statements = [
        *(f"{name} = ({parameter.type})weft_mpi_callback_wrap((weft_mpi_code){name})"
          for parameter, name in named if CALLBACK.fullmatch(parameter.type)),
        *(statement.replace("COUNTS", counts) for statement in meaning.before),
        f"{function.returns} result = {forward}",
        *meaning.after,
        "return result",
    ]
    body = "".join(f"\t{statement};\n" for statement in statements)
    attributes = "__attribute__((flatten, hot)) " if function.name in FREQUENT else ""
    return f"""{attributes}static {function.returns} wrap_{function.name}({declarations})
{{
\tstruct weft_mpi_function *function = &weft_mpi_functions[WEFT_FUNCTION_{function.name}];
\t__typeof__({function.name}) *next = (__typeof__(next))WEFT_MPI_NEXT(function);
\tstruct weft_mpi_call call;

\tif (!WEFT_MPI_BEGIN(&call, function))
\t\treturn {forward};
{body}}}
"""


def table_row(function: Function, header: Header) -> str:
    name = function.name
    plain = function.plain_name
    family = plain if any(other.name == plain for other in header.functions) else name
    # A binding tells the null conversion function by its address, so that must stay as it is.
    callbacks = sum(1 << index for index, parameter in enumerate(function.parameters)
                    if CALLBACK.fullmatch(parameter.type) and "Datarep" not in parameter.type)
    words = 1 + sum(1 + ("char" in parameter.type) for parameter in function.parameters)
    return (f'\t{{.name = "{name}", .family = WEFT_FUNCTION_{family}, .callbacks = {callbacks}, '
            f".fortran_words = {words}, .starts_or_ends = {int(name in STARTS_OR_ENDS)}, "
            f".wrapper = (weft_mpi_code){HAND_WRITTEN.get(name, f'wrap_{name}')}}},")


def wrappers_source(header: Header) -> List[str]:
    return [
        *(f'#include "probes/mpi/probe/{name}.h"' for name in INCLUDES),
        "",
        *(wrapper(function) for function in header.functions if function.name not in HAND_WRITTEN),
        "struct weft_mpi_function weft_mpi_functions[WEFT_FUNCTION_COUNT] = {",
        *(table_row(function, header) for function in header.functions),
        "};",
    ]


def functions_header(header: Header) -> List[str]:
    names = [function.name for function in header.functions]
    return [
        "#pragma once",
        *(["#define WEFT_HAS_SESSIONS"] if "MPI_Session_init" in names else []),
        "enum {",
        *(f"\tWEFT_FUNCTION_{name}," for name in names),
        "\tWEFT_FUNCTION_COUNT",
        "};",
    ]
