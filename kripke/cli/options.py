"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

Source = Annotated[str, Argument(metavar="SOURCE", help="A file, or a built-in name such as ezelen-deals.")]
At = Annotated[
    str | None, Option("--at", metavar="WORLD", help="Make this world actual. Write a deal as 'AH KD | QS AC'.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
MaxMemory = Annotated[
    str | None, Option("--max-memory", metavar="SIZE", help="Refuse work that needs more than this.  [default: 4GB]")
]
