"""`graphdr assess`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from graphdr.commands.shared import add_file_options, announcing_compiles, file_options, narrating

ROLES = {
    "edges": ("source", "target", "weight"),
    "rewards": ("item", "user", "impressions", "reward", "total", "mean"),
    "features": ("id",),
}
NEIGHBOURS = 10


def add_to(commands: Any) -> None:
    about = "test whether a graph explains your rewards, and simulate the policies"
    usage = "%(prog)s [options] LOG\n       %(prog)s [options] EDGES REWARDS"
    parser = commands.add_parser("assess", help=about, description=about, usage=usage)
    parser.set_defaults(run=run)
    add = parser.add_argument
    add(
        "first",
        metavar="LOG | EDGES",
        help="alone, a log of user, item and reward, which also gives the graph; before REWARDS, a table "
        "of source, target and, optionally, weight",
    )
    second = add("second", metavar="REWARDS", help="item, reward and, optionally, user and impressions")
    second.required = False  # nargs="?" would not allow options between the two files
    add("--features", metavar="FILE", help="the items' content: a table with ids, or a .npy or .npz matrix")
    add("--out", metavar="DIR", type=Path, help="also write DIR/assessment.html, with plots")
    add("--json", action="store_true", help="print JSON instead of words")
    add("--seed", type=int, default=0, help="for every random draw (default: 0)")

    add = parser.add_argument_group("for a log alone").add_argument
    add("--neighbours", metavar="N", type=int, help=f"the links that each item gets (default: {NEIGHBOURS})")
    add("--write-graph", metavar="FILE", type=Path, help="write the graph of all users, as .csv or .parquet")

    roles = "; ".join(f"{', '.join(names)} in the {file}" for file, names in ROLES.items())
    add = add_file_options(parser, [role for names in ROLES.values() for role in names], roles).add_argument
    for file in ROLES:
        add(f"--{file}-header", action=argparse.BooleanOptionalAction, help=f"--header for the {file} alone")
        add(f"--{file}-separator", metavar="MARK", help=f"--separator for the {file} alone")
        add(f"--{file}-encoding", metavar="NAME", help=f"--encoding for the {file} alone")


def run(options: argparse.Namespace) -> str:
    from graphdr.files import read_features, read_graph, read_rewards

    def settings(file: str) -> dict[str, Any]:
        return file_options(options, file, ROLES[file])

    paths = [path for path in (options.first, options.second, options.features) if path]
    _check(options, paths)
    building = {"neighbours": NEIGHBOURS if options.neighbours is None else options.neighbours}
    with narrating("graphdr.files") as reading:
        if options.second:
            graph = read_graph(options.first, **settings("edges"))
            rewards = read_rewards(options.second, **settings("rewards"))
        else:
            rewards = _read_log(options.first, settings("rewards"))
            if options.features or options.write_graph:
                graph = _whole_graph(rewards, options, building)
        features = (
            read_features(options.features, graph, **settings("features")) if options.features else None
        )
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)  # fail before the work, not after it

    from graphdr.assess import assess, assess_log, summary, write_page
    from graphdr.spectral.solver import ConvergenceError

    with narrating("graphdr.assess"), announcing_compiles():
        try:
            if options.second:
                result = assess(graph, rewards, features, seed=options.seed)
            else:
                result = assess_log(rewards, features, **building, seed=options.seed)
            facts = result.as_dict()  # here, since part of it is only worked out when asked for
        except (ValueError, ConvergenceError) as error:
            raise ValueError(f"{', '.join(paths)}: {error}") from None
    if options.out:
        print(f"Wrote {write_page(result, options.out, reading)}.", file=sys.stderr)
    return json.dumps(facts | {"reading": reading}, indent=2) if options.json else summary(result)


def _check(options: argparse.Namespace, paths: list[str]) -> None:
    if options.second and (options.write_graph or options.neighbours is not None):
        raise ValueError("--write-graph and --neighbours are for a log alone; leave them out, or EDGES.")
    if options.write_graph and options.write_graph.exists() and any(map(options.write_graph.samefile, paths)):
        raise ValueError(f"--write-graph would replace {options.write_graph}, an input; name another file.")


def _read_log(path: str, settings: dict[str, Any]) -> Any:
    from graphdr.assess.splitting import require_users
    from graphdr.files import read_rewards

    try:
        log = read_rewards(path, **settings)
    except ValueError as error:
        raise ValueError(f"{error} A file given alone is read as a log of user, item and reward.") from None
    require_users(log, path)
    return log


def _whole_graph(log: Any, options: argparse.Namespace, building: dict[str, int]) -> Any:
    from graphdr.files.writing import write_graph
    from graphdr.graph import Graph

    graph = Graph.from_interactions(log, **building, seed=options.seed)
    if options.write_graph:
        write_graph(graph, options.write_graph)
        print(f"Wrote {options.write_graph}: the graph of all users, to serve with.", file=sys.stderr)
    return graph
