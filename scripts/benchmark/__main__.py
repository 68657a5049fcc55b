"""`make benchmark`: our learners beside Weka's and scikit-learn's, in one run, on one thread."""

import sys

from threadpoolctl import threadpool_limits

from bayesbench.experiment.manifest import environment
from scripts.benchmark import forests, peers, scaling, studies, waits
from scripts.benchmark.weka import start_weka
from scripts.markdown import show


def main(parts: list[str]) -> None:
    known = ["peers", "forests", "scaling", "studies", "waits"]
    if unknown := set(parts) - set(known):
        sys.exit(f"There is no part '{unknown.pop()}'. Choose from: {', '.join(known)}.")
    print(environment(1))
    parts = parts or known
    with threadpool_limits(1):
        if "peers" in parts:
            names = [*peers.DATASETS, *peers.MID_SIZED]
            with start_weka({name: peers.arrays(name) for name in names}) as weka:
                show("Beside the peers", peers.ratios(weka, peers.PEERS, peers.DATASETS))
                show("Mid-sized datasets", peers.ratios(weka, peers.NETWORKS, peers.MID_SIZED))
                show("A whole job", studies.whole_job(weka("whole-job", "letter")))
        if "forests" in parts:
            show("Forests on numeric data", forests.ratios())
        if "scaling" in parts:
            show("More rows and attributes", scaling.growth())
            show("Id columns", scaling.growth_with_ids())
    if "studies" in parts:
        show("Workers and reruns", studies.workers_and_rerun())
    if "waits" in parts:
        show("Where users wait", list(waits.beside_the_release()))


if __name__ == "__main__":
    main(sys.argv[1:])
