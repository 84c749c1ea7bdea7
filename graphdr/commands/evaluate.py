"""`graphdr evaluate`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from graphdr.commands.shared import (
    LOG_ROLES,
    add_file_options,
    announcing_compiles,
    file_options,
    log_options,
    narrating,
)

EDGE_ROLES = ("source", "target", "weight")


def add_to(commands: Any) -> None:
    about = "estimate whether AdaptiveGraphDR, or a simple rival, would beat the policy that made a log"
    parser = commands.add_parser("evaluate", help=about, description=about)
    parser.set_defaults(run=run)
    add = parser.add_argument
    add(
        "log",
        metavar="LOG",
        help="item, reward, probability and, optionally, user, time, position, candidates",
    )
    add("--graph", metavar="EDGES", help="the items' graph (default: built from the log's earlier half)")
    add(
        "--context",
        metavar="COLUMN,...",
        type=lambda text: [name.strip() for name in text.split(",")],
        action="extend",
        default=[],
        help="columns that were known before each choice, to personalise with",
    )
    add(
        "--uniform", action="store_true", help="each item was drawn uniformly, so no probabilities are needed"
    )
    add(
        "--personal-rows",
        metavar="N",
        type=int,
        help="the sample for personalising (default: at most 200,000)",
    )
    add("--out", metavar="DIR", type=Path, help="also write DIR/evaluation.html, with a plot")
    add("--json", action="store_true", help="print JSON instead of words")
    add("--seed", type=int, default=0, help="for every random draw (default: 0)")

    roles = f"{', '.join(LOG_ROLES)} in the log; {', '.join(EDGE_ROLES)} in the graph"
    add = add_file_options(parser, LOG_ROLES + EDGE_ROLES, roles).add_argument
    add("--graph-header", action=argparse.BooleanOptionalAction, help="--header for the graph alone")
    add("--graph-separator", metavar="MARK", help="--separator for the graph alone")
    add("--graph-encoding", metavar="NAME", help="--encoding for the graph alone")


def run(options: argparse.Namespace) -> str:
    from graphdr.evaluation.log import as_log
    from graphdr.files import read_graph

    with narrating("graphdr.files") as reading:
        settings = file_options(options, "graph", EDGE_ROLES)
        graph = read_graph(options.graph, **settings) if options.graph else None
        log = as_log(options.log, options.uniform, options.context, **log_options(options))
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)  # fail before the work, not after it

    from graphdr.evaluation.comparison import compare
    from graphdr.evaluation.page import write_page
    from graphdr.evaluation.wording import summary
    from graphdr.spectral.solver import ConvergenceError

    with narrating("graphdr.evaluation"), announcing_compiles():
        try:
            result = compare(log, graph, personal_rows=options.personal_rows, seed=options.seed)
        except (ValueError, ConvergenceError) as error:
            raise ValueError(f"{options.log}: {error}") from None
    if options.out:
        print(f"Wrote {write_page(result, options.out, reading)}.", file=sys.stderr)
    return json.dumps(result.as_dict() | {"reading": reading}, indent=2) if options.json else summary(result)
