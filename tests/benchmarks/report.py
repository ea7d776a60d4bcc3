BASELINE = "tests/benchmarks/naive_app.py"


def megabytes(server):
    """The memory of a server and its workers."""
    return sum(each.memory_info().rss for each in [server, *server.children(recursive=True)]) / 1e6


def report(name, ours, baseline, unit, most):
    """One figure beside its baseline. `most` is the floor for their ratio."""
    ratio = ours / baseline
    verdict = "met" if ratio <= most else "MISSED"
    figures = f"{ours:8.1f} against {baseline:8.1f} {unit:<3}"
    print(f"  {name:<44}{figures} ratio {ratio:6.3f}, floor {most:.3f}: {verdict}", flush=True)
