"""`arena report`."""

from arena.cli._shared import RunFolder


def report(folder: RunFolder) -> None:
    """Write a run's report.html again, from the games stored so far, and print its path.

    Example: arena report runs/round_robin-20270101-120000
    """
    from arena.report import write_report
    from arena.store._run import Run
    from arena.tournament._results import Results

    print(write_report(Results.of([Run(folder)])))
