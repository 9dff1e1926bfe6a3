"""The process in which heavy sources are loaded; `background` starts it."""

import sys
from dataclasses import dataclass

from wvexplorer.jobs.process import Offer, serve
from wvexplorer.model.build.counts import Counts
from wvexplorer.model.build.pipeline import Stages
from wvexplorer.model.progress import Progress
from wvexplorer.model.train.settings import Epoch
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, is_corpus, load, read_tokens, work_for
from wvexplorer.spaces.space import Reading, Space

_ready: list[Space] = []


@dataclass(frozen=True, eq=False)
class TrainingBegins:
    """Sent once, before the first epoch, so that epochs need carry only their vectors."""

    stages: Stages
    reading: Reading


def load_and_report(request: Request, progress: Progress, offer: Offer) -> Space:
    if _ready and (ready := _ready.pop()).key == (request.source, request.recipe):
        return ready
    if request.recipe.method == "svd" or not (request.stages or is_corpus(request.source)):
        return load(request, progress)

    def watch(counts: Counts, epoch: Epoch) -> None:
        if epoch.number == 0:
            offer(TrainingBegins(Stages(stages.tokens, counts, None, stages.seconds), reading))
        offer(epoch)

    with work_for(request.recipe) as work:
        if request.stages and request.reading:
            stages, reading = request.stages, request.reading
        else:
            stages, reading = read_tokens(request.source, request.recipe, progress, work=work)
        return load(Request(request.source, request.recipe, stages, reading), progress, watch, work)


if __name__ == "__main__":
    Scratch.hands_over = True
    if likely := tuple(sys.argv[1:]):  # started early, with the source that it will be asked for
        _ready.append(load(Request(Source(likely), Source(likely).usual_recipe())))
    serve(Request, load_and_report)
