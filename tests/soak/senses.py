"""The real sight, on a machine that is in trouble. Only a sense's own process makes these."""

import time

from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.sense import Sight


class SlowSight(Sight):
    def __init__(self, config, send):
        encode = Backbone.encode
        Backbone.encode = lambda *arguments: time.sleep(2) or encode(*arguments)
        super().__init__(config, send)


class SightWithSettableClock(Sight):
    """A number sent as a request is added to the time of day."""

    def __init__(self, config, send):
        self._error, now = 0, time.time
        time.time = lambda: now() + self._error
        super().__init__(config, send)

    def answer(self, request):
        if not isinstance(request, int):
            return super().answer(request)
        self._error = request
        return None
