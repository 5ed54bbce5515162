"""Reads the functions and the identity of an MPI from its preprocessed mpi.h."""
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List, Tuple

# Clocks, handle conversions and the tools interface are not recorded. Nor are the GPU queries:
# programs look for them at run time, and must not find one that their library lacks.
UNRECORDED = re.compile(r"MPI_(Wtime|Wtick|T_\w+)"
                        r"|\w+_((c|f|f08)2(c|f|f08)|toint|fromint)"
                        r"|MPIX_(Query_\w+_support|GPU_query_support)")

ATTRIBUTE = re.compile(r"__attribute__\s*(?=\()")
STRING = re.compile(r'"(?:\\.|[^"\\])*"')
PROTOTYPE = re.compile(r"(?:extern )?(\w+ ?\*?) ?\b(MPIX?_[A-Z][A-Za-z0-9]*[a-z_]\w*) ?"
                       r"\(([^()]*)\)")
PARAMETER = re.compile(r"((?:const )?\w+(?: const)?[ *]*(?:const\b[ *]*)*)\w* ?((?:\[\w*\] ?)*)")


@dataclass(frozen=True)
class Parameter:
    type: str
    brackets: str

    def declare(self, name: str) -> str:
        return f"{self.type} {name}{self.brackets}"

    def is_pointer_to(self, target: str) -> bool:
        return self.type == f"{target} *" and not self.brackets


@dataclass(frozen=True)
class Function:
    name: str
    returns: str
    parameters: Tuple[Parameter, ...]

    @property
    def plain_name(self) -> str:
        """The name of the form that takes no large counts."""
        return re.sub("_c$", "", self.name)


@dataclass(frozen=True)
class Header:
    abi: str
    version: int  # 1000 * major + minor
    functions: List[Function]  # sorted by name


def without_attributes(text: str) -> str:
    first, *rest = ATTRIBUTE.split(STRING.sub("", text))
    kept = [first]
    for piece in rest:
        depth = 0
        for end, character in enumerate(piece):
            depth += {"(": 1, ")": -1}.get(character, 0)
            if depth == 0:
                kept.append(piece[end + 1:])
                break
    return " ".join(kept)


def parse_parameter(function: str, text: str) -> Parameter:
    match = PARAMETER.fullmatch(text.strip())
    if not match:
        raise ValueError(f"cannot read the parameter '{text.strip()}' of {function}")
    return Parameter(re.sub(r" ?\*", " *", match[1]).strip(), match[2].strip())


def parse_functions(code: str) -> List[Function]:
    functions = {}
    for statement in re.split(r"[;{}]", without_attributes(code)):
        match = PROTOTYPE.fullmatch(" ".join(statement.split()))
        if not match or match[2].isupper() or UNRECORDED.fullmatch(match[2]):
            continue
        returns, name, parameters = match.groups()
        functions[name] = Function(name, returns.strip(), tuple(
            parse_parameter(name, text) for text in parameters.split(",")
            if text.strip() not in ("", "void", "...")))
    return [functions[name] for name in sorted(functions)]


def identify(macros: Dict[str, str]) -> Tuple[str, int]:
    if "OPEN_MPI" in macros:
        return "ABI_OPEN_MPI", (1000 * int(macros["OMPI_MAJOR_VERSION"])
                                + int(macros["OMPI_MINOR_VERSION"]))
    if "MPICH_NUMVERSION" in macros:
        major, rest = divmod(int(macros["MPICH_NUMVERSION"]), 10_000_000)
        return "ABI_MPICH", 1000 * major + rest // 100_000
    return "ABI_STANDARD" if "MPI_ABI_VERSION" in macros else "ABI_UNKNOWN", 0


def read_header(path: Path) -> Header:
    """Takes the output of `cc -E -P -dD`."""
    text = path.read_text(encoding="utf-8", errors="replace")
    macros = dict(re.findall(r"^#define (\w+) ?(.*)$", text, re.MULTILINE))
    functions = parse_functions(re.sub(r"^\s*#.*$", "", text, flags=re.MULTILINE))
    if not any(function.name == "MPI_Init" for function in functions):
        raise ValueError(f"{path} does not declare MPI_Init")
    return Header(*identify(macros), functions)
