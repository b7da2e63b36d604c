"""The API's routes: for each task, one item or a batch."""

from collections.abc import Sequence
from typing import Any, cast

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from shelftalk import __version__
from shelftalk.common.errors import InputError
from shelftalk.core.api import RequestItem
from shelftalk.core.model import Model
from shelftalk.serving.api.guard import RequestGuard
from shelftalk.serving.api.metrics import ApiMetrics, RequestTimer
from shelftalk.serving.api.models import Models
from shelftalk.serving.api.settings import Serving
from shelftalk.serving.api.shapes import Batch, Health, Replies
from shelftalk.serving.api.turns import ClientGoneError, Turns
from shelftalk.tasks.table import TASKS

_FAULTS_SHOWN = 20
_CLIENT_CLOSED_REQUEST = 499  # nginx's code. Only the metrics see it.
_REFUSALS: dict[int | str, dict[str, Any]] = {
    401: {"description": "The server has a token, and the request lacks it"},
    403: {"description": "The server has no token, and the request is from another machine"},
    413: {"description": "Too many bytes or titles"},
    503: {"description": "The task has no model"},
}


def make_app(models: Models, settings: Serving, token: str | None) -> FastAPI:
    # FastAPI's own pages about the API load their scripts from another site.
    app = FastAPI(title="Shelftalk", version=__version__, docs_url=None, redoc_url=None)
    metrics = ApiMetrics(models)
    routes: set[str] = set()
    for task in TASKS:
        routes.update(_add_task(app, task, models, settings, metrics))

    @app.get("/health", operation_id="health")
    async def health() -> Health:
        names = {task: found.name if isinstance(found, Model) else None for task, found in models.current.items()}
        return Health(status="stale" if models.stale else "ok", models=names)

    @app.get("/metrics", operation_id="metrics", response_class=Response)
    async def prometheus_metrics() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    app.exception_handler(RequestValidationError)(lambda _, error: _invalid_request(error.errors()))
    app.exception_handler(400)(_unreadable)
    app.exception_handler(ClientGoneError)(lambda _, error: Response(status_code=_CLIENT_CLOSED_REQUEST))
    app.add_middleware(RequestGuard, token, settings.max_bytes)
    app.add_middleware(RequestTimer, metrics, routes)
    return app


def _add_task(app: FastAPI, task: str, models: Models, settings: Serving, metrics: ApiMetrics) -> list[str]:
    """Adds the task's two routes, and returns their paths."""
    request_item, reply = TASKS[task].api
    turns = Turns(task)

    async def answer(items: Sequence[RequestItem], max_words: int | None, request: Request) -> dict[str, Any]:
        model = models.current[task]
        if not isinstance(model, Model):
            raise HTTPException(503, detail=model)  # which is why the task has none
        model = _with_max_words(model, max_words)
        rows = [row for at, item in enumerate(items) for row in item.rows(at)]
        if len(rows) > settings.max_titles:
            raise HTTPException(413, f"a request may have {settings.max_titles:,} titles: send smaller batches")
        _refuse_repeated_ids(items)
        outputs = []
        for each, result in await turns.predict(model, rows, request.is_disconnected):
            metrics.items.labels(task, model.name, result.status).inc()
            outputs.append(model.output(each.item, result))
        named = {"model": model.name, "version": model.version}
        replies = [output | item.own_id() | named for output, item in zip(outputs, items, strict=True)]
        return named | {"items": replies}

    async def one(item: request_item, request: Request) -> Any:  # type: ignore[valid-type]
        answered = await answer([item], cast(RequestItem, item).word_limit(), request)
        return answered["items"][0]

    async def batch(body: Batch[request_item], request: Request) -> Any:  # type: ignore[valid-type]
        _refuse_other_limits(body.items, body.max_words)
        return await answer(body.items, body.max_words, request)

    # The guard checks the token. This only tells OpenAPI of it.
    shared: dict[str, Any] = {"responses": _REFUSALS, "dependencies": [Depends(HTTPBearer(auto_error=False))]}
    one_path = f"/v1/{task}"
    batch_path = f"/v1/{task}/batch"
    app.post(one_path, response_model=reply, operation_id=task, **shared)(one)
    app.post(batch_path, response_model=Replies[reply], operation_id=f"{task}_batch", **shared)(batch)  # type: ignore[valid-type]
    return [one_path, batch_path]


def _with_max_words(model: Model, max_words: int | None) -> Model:
    try:
        return model.with_max_words(max_words)
    except InputError as error:
        raise _field_error(["max_words"], str(error), "value_error") from None


def _refuse_other_limits(items: Sequence[RequestItem], max_words: int | None) -> None:
    """A batch has one limit, since its titles are told apart within it."""
    for at, item in enumerate(items):
        if item.word_limit() not in (None, max_words):
            raise _field_error(["items", at, "max_words"], "In a batch, give it once, beside `items`", "value_error")


def _refuse_repeated_ids(items: Sequence[RequestItem]) -> None:
    """Two products with one id would get one title from the listings of both."""
    first: dict[str, int] = {}
    for at, item in enumerate(items):
        if "product_id" not in item.own_id():
            continue
        product_id = item.rows(at)[0]["product_id"]
        if first.setdefault(product_id, at) != at:
            raise _field_error(["items", at, "product_id"], "An earlier item has it too", "duplicate")


def _field_error(place: Sequence[str | int], message: str, kind: str) -> RequestValidationError:
    return RequestValidationError([{"loc": ("body", *place), "msg": message, "type": kind}])


def _invalid_request(errors: Sequence[Any]) -> Response:
    """Unlike FastAPI's own reply, it does not repeat the input, which may be large or not valid text."""
    faults = [{name: error[name] for name in ("loc", "msg", "type")} for error in errors[:_FAULTS_SHOWN]]
    return JSONResponse({"detail": faults}, 422)


def _unreadable(request: Request, error: Exception) -> Response:
    fault = {"loc": ["body"], "msg": "It is not JSON in UTF-8, or is nested too deep", "type": "json_invalid"}
    return _invalid_request([fault])
