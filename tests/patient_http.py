"""An HTTP client for real servers that are busy."""

import httpx

from tests.helpers import PATIENCE, wait_for


class PatientTransport(httpx.HTTPTransport):
    """Prefect answers 503 while its SQLite file is busy, and expects to be asked again."""

    def handle_request(self, request):
        def answer():
            response = httpx.HTTPTransport.handle_request(self, request)
            response.read()
            return response.status_code != 503 and response

        return wait_for(answer)


def patient_client(**options):
    # A server may close an idle connection just as the next request is sent on it, so each request has a new one.
    transport = PatientTransport(limits=httpx.Limits(max_keepalive_connections=0))
    return httpx.Client(transport=transport, timeout=PATIENCE, **options)
