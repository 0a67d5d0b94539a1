"""Names the command that builds the paper's systems, which the package lacks."""

from ..commands import NEEDS_CHECKOUT

if __name__ == "__main__":
    raise SystemExit(f"Error: {NEEDS_CHECKOUT.format(paper='vala')}")
