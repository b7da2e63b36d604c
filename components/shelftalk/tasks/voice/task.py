"""The voice task, and its table of systems."""

from shelftalk.core.api import Shapes
from shelftalk.core.limits import Limits
from shelftalk.core.task import WritingTask
from shelftalk.data.items import EachRow
from shelftalk.tasks.voice.api import CatalogItem, VoiceTitle
from shelftalk.tasks.voice.length.fitting import fit_to_length
from shelftalk.tasks.voice.metrics.scoring import METRICS, score
from shelftalk.tasks.voice.neighbors.telling import tell_apart
from shelftalk.tasks.voice.review import QUESTION, as_pack, check_correction
from shelftalk.tasks.voice.serve import check, choose

SYSTEMS = {
    "rules": "shelftalk.tasks.voice.systems.rules.system:Rules",
    "seq2seq": "shelftalk.tasks.voice.systems.paper.seq2seq:Seq2Seq",
    "ptrnet": "shelftalk.tasks.voice.systems.paper.ptrnet:PtrNet",
    "ptrnet-coverage": "shelftalk.tasks.voice.systems.paper.ptrnet_coverage:PtrNetCoverage",
    "transformer": "shelftalk.tasks.voice.systems.paper.transformer:Transformer",
    "bert": "shelftalk.tasks.voice.systems.paper.bert:Bert",
    "ebert": "shelftalk.tasks.voice.systems.paper.ebert:Ebert",
    "ebert-pointer": "shelftalk.tasks.voice.systems.pointer.system:EbertPointer",
}

VOICE = WritingTask(
    name="voice",
    model_name="voice-title",
    systems=SYSTEMS,
    untrained=("rules",),
    word_lists=("words",),
    item_kind=EachRow(),
    label="voice_title",
    probes=(
        {"title": "Harrow Lane Pizza Sauce, 14 oz", "brand": "Harrow Lane", "container": "jar"},
        {"title": "Nimbo Sparkling Water, Lime - 8pk/12 fl oz Cans"},
        {"title": "Oat & Honey Granola Bars, Gluten Free", "brand": "Tío Beto's", "size": "6 ct"},
        {"title": 'Ferrum 20V Cordless Drill w/ 1/2" Chuck'},
    ),
    metrics=METRICS,
    question=QUESTION,
    limits=Limits(),
    api=Shapes(CatalogItem, VoiceTitle),
    choose=choose,
    fact_check=check,
    check_correction=check_correction,
    fit_to_length=fit_to_length,
    tell_apart=tell_apart,
    as_pack=as_pack,
    score_titles=score,
    invention_metric="invented_number",
)
