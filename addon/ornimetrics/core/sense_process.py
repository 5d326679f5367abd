"""Keeps one sense running in a process of its own."""

import asyncio
import contextlib
import itertools
import logging
import socket
import sys
import time

from ornimetrics.backoff import Backoff
from ornimetrics.core.ipc import LENGTH, Heartbeat, Reply, Request, pack, unpack
from ornimetrics.core.signals import Signal
from ornimetrics.errors import OrnimetricsError
from ornimetrics.messages.sense import WorkerConfig

_LOGGER = logging.getLogger(__name__)
START_TIMEOUT, HEARTBEAT_TIMEOUT, CLOSE_TIMEOUT = 120.0, 30.0, 8.0
FIRST_RETRY, MAX_RETRY, STEADY_AFTER = 1.0, 300.0, 120.0  # seconds
MAX_BACKLOG_BYTES = 8 << 20


class SenseDownError(OrnimetricsError):
    """A sense cannot answer now."""


class SenseProcess:
    """Starts when it is first needed or asked something, and is restarted whenever it crashes or hangs."""

    def __init__(self, name: str, sense_class: str) -> None:
        self.name, self._class = name, sense_class
        self.messages: Signal[object] = Signal()
        self.died: Signal[str] = Signal()  # with the cause
        self.returned: Signal[None] = Signal()
        self.pid: int | None = None
        self._config = WorkerConfig()
        self._task: asyncio.Task[None] | None = None
        self._writer: asyncio.StreamWriter | None = None
        self._up, self._closing = asyncio.Event(), False
        self._numbers = itertools.count()
        self._replies: dict[int, asyncio.Future[object]] = {}

    @property
    def running(self) -> bool:
        return self._up.is_set()

    def apply(self, config: WorkerConfig, *, needed: bool) -> None:
        if config != self._config:
            self._config = config
            self._send(config)
        if needed:
            self._start()

    async def ask(self, request: object, timeout: float = 60.0) -> object:
        """The sense's answer. Raises `OrnimetricsError` if it has none."""
        self._start()
        number = next(self._numbers)
        try:
            async with asyncio.timeout(timeout):
                await self._up.wait()
                reply = self._replies[number] = asyncio.get_running_loop().create_future()
                self._send(Request(number, request))
                answer = await reply
        except TimeoutError:
            raise SenseDownError(f"The {self.name} process did not answer in time.") from None
        finally:
            self._replies.pop(number, None)
        if isinstance(answer, OrnimetricsError):
            raise answer
        return answer

    async def ask_once(self, request: object, timeout: float) -> object:
        """For a process that is there for this request alone: it is never restarted, and ends after it."""
        try:
            async with asyncio.timeout(None) as deadline:
                self.died.listen(lambda _: deadline.reschedule(0))
                return await self.ask(request, timeout)
        except TimeoutError:
            raise SenseDownError(f"The {self.name} process could not start. The log has the cause.") from None
        finally:
            await self._kill()

    def tell(self, request: object) -> None:
        """Wants no reply. It is dropped if the sense is down or far behind."""
        if self.running and self._writer and self._writer.transport.get_write_buffer_size() < MAX_BACKLOG_BYTES:
            self._send(Request(None, request))

    async def close(self) -> None:
        """Lets the sense send its open visits first."""
        self._closing = True
        if self._task and self._writer and self.running:
            self._writer.write_eof()
            await asyncio.wait([self._task], timeout=CLOSE_TIMEOUT)
        await self._kill()

    async def _kill(self) -> None:
        self._closing = True
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _start(self) -> None:
        if self._task is None and not self._closing:
            self._task = asyncio.create_task(self._supervise())

    def _send(self, message: object) -> None:
        if self._writer and not self._closing and not self._writer.is_closing():
            self._writer.write(pack(message))

    async def _supervise(self) -> None:
        backoff = Backoff(FIRST_RETRY, MAX_RETRY, reset_after=STEADY_AFTER)
        while True:
            began = time.monotonic()
            try:
                cause = await self._run()
            except OSError as error:
                cause = f"It could not be started: {error.strerror}."
            if self._closing:
                return
            delay = backoff.fail(time.monotonic() - began)
            _LOGGER.error("The %s process has stopped. %s It restarts in %.0f s.", self.name, cause, delay)
            self.died.send(cause)
            await asyncio.sleep(delay)

    async def _run(self) -> str:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "ornimetrics.core.sense_runner", self._class, str(theirs.fileno())),
                    stdin=asyncio.subprocess.DEVNULL,
                    stdout=asyncio.subprocess.PIPE,
                    stderr=asyncio.subprocess.STDOUT,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,  # Ctrl-C goes to the core alone, which then stops it in order
                )
            assert process.stdout
            self.pid, relay = process.pid, asyncio.create_task(self._relay_log(process.stdout))
            try:
                reader, self._writer = await asyncio.open_connection(sock=ours)
                self._send(self._config)
                if not (hung := await self._listen(reader)):
                    self._hang_up()
                    with contextlib.suppress(TimeoutError):  # its own exit status says more than our signal
                        await asyncio.wait_for(process.wait(), 2)
            finally:
                self._hang_up()
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
                status = await process.wait()
                await relay
        if hung:
            return "It had hung."
        return f"It was ended by signal {-status}." if status < 0 else f"It exited with status {status}."

    async def _listen(self, reader: asyncio.StreamReader) -> bool:
        """Passes on what the sense sends, until it goes. Returns whether it hung."""
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(START_TIMEOUT) as deadline:
                while True:
                    (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
                    match unpack(await reader.readexactly(length)):
                        case Heartbeat(stalled=True):
                            return True
                        case Heartbeat():
                            deadline.reschedule(loop.time() + HEARTBEAT_TIMEOUT)
                            if not self.running:
                                self._up.set()
                                self.returned.send(None)
                        case Reply(number, body):
                            self._resolve(number, body)
                        case message:
                            self.messages.send(message)
        except (asyncio.IncompleteReadError, ConnectionError):
            return False
        except TimeoutError:
            return True

    def _resolve(self, number: int, body: object) -> None:
        if (reply := self._replies.get(number)) and not reply.done():
            reply.set_result(body)

    def _hang_up(self) -> None:
        self._up.clear()
        if self._writer:
            self._writer.transport.abort()
        self._writer = self.pid = None
        for number in self._replies:
            self._resolve(number, SenseDownError(f"The {self.name} process stopped before it answered."))

    async def _relay_log(self, output: asyncio.StreamReader) -> None:
        """Libraries write to the process's output themselves. This way their words are redacted too."""
        levels = logging.getLevelNamesMapping() | {"INFO:": logging.DEBUG}  # LiteRT announces each model so
        while not output.at_eof():
            with contextlib.suppress(ValueError):  # a line past the reader's limit is dropped
                line = (await output.readline()).decode(errors="replace").rstrip()
                level, _, rest = line.partition(" ")
                if line:
                    _LOGGER.log(
                        levels.get(level, logging.WARNING), "%s: %s", self.name, rest if level in levels else line
                    )
