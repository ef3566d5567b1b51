"""Score a book that outgrows one machine, partition by partition, on a Dask cluster.

    python examples/dask_portfolio.py MODEL BOOK SCORED [--scheduler ADDRESS]

BOOK and SCORED are folders of Parquet files that every worker can reach, and every worker needs
Scorewright installed. Without a scheduler, a cluster starts on this machine.
"""

import argparse

import dask
import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client

import scorewright


def score_book(model: scorewright.Model, book: dd.DataFrame) -> dd.DataFrame:
    # Scoring no rows gives the columns and their types, and fails early if an input is absent.
    columns = model.score_table(dd.utils.make_meta(book))
    # As a task of its own, the model travels once to each worker, and not with each partition.
    return book.map_partitions(score_partition, dask.delayed(model), meta=columns)


def score_partition(partition: pd.DataFrame, model: scorewright.Model) -> pd.DataFrame:
    return model.score_table(partition)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score Parquet files on a Dask cluster.")
    parser.add_argument("model", help="the model file")
    parser.add_argument("book", help="a folder of Parquet files")
    parser.add_argument("scored", help="the folder to write")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    arguments = parser.parse_args()

    model = scorewright.load(arguments.model)
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(arguments.scheduler) if arguments.scheduler else Client(**local):
        score_book(model, dd.read_parquet(arguments.book)).to_parquet(arguments.scored)


if __name__ == "__main__":
    main()
