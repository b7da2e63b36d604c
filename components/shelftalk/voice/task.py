"""The voice task, and its table of systems."""

from shelftalk.catalog.rows import PRODUCT_COLUMNS
from shelftalk.system import Task
from shelftalk.voice.scoring import score
from shelftalk.voice.serve import check, serve

SYSTEMS = {
    "rules": "shelftalk.voice.rules.system:Rules",
    "seq2seq": "shelftalk.voice.seq2seq:Seq2Seq",
    "ptrnet": "shelftalk.voice.ptrnet:PtrNet",
    "ptrnet-coverage": "shelftalk.voice.ptrnet_coverage:PtrNetCoverage",
    "transformer": "shelftalk.voice.transformer:Transformer",
    "bert": "shelftalk.voice.bert:Bert",
    "ebert": "shelftalk.voice.ebert:Ebert",
    "ebert-pointer": "shelftalk.voice.ebert_pointer:EbertPointer",
}

VOICE = Task(
    name="voice",
    model_name="voice-title",
    systems=SYSTEMS,
    untrained=("rules",),
    word_lists=("words",),
    inputs=PRODUCT_COLUMNS,
    label="voice_title",
    outputs=("id", "title", "voice_title", "confidence", "status", "reason", "model"),
    shown=PRODUCT_COLUMNS,
    main_metric="rougeL",
    chosen_by=("rougeL", "facts_kept"),  # ROUGE-L alone hardly notices one dropped fact
    item_metric="rougeL",
    headline=(
        "rougeL",
        "facts_kept",
        "raw_rougeL",
        "exact",
        "same_numbers",
        "brand_kept",
        "invented_number",
        "fallback",
    ),
    probes=(
        {"title": "Harrow Lane Pizza Sauce, 14 oz", "brand": "Harrow Lane", "container": "jar"},
        {"title": "Nimbo Sparkling Water, Lime - 8pk/12 fl oz Cans"},
        {"title": "Oat & Honey Granola Bars, Gluten Free", "brand": "Tío Beto's", "size": "6 ct"},
        {"title": 'Ferrum 20V Cordless Drill w/ 1/2" Chuck'},
    ),
    serve=serve,
    score=score,
    fact_check=check,
    invention_metric="invented_number",
)
