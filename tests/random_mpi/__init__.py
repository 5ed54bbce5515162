"""Random MPI programs that log their true pairing, and the comparison of that with a trace."""
from .rounds import generate
from .truth import Recording, Truth

__all__ = ["Recording", "Truth", "generate"]
