"""`bert`: `ebert` on the encoder as it comes, with no pretraining on descriptions."""

from shelftalk.tasks.voice.systems.paper.ebert import Ebert


class Bert(Ebert):
    uses_bert = True
    uses_ebert = False
