"""Sight, as the core sees it."""

import threading
import time
from dataclasses import replace
from datetime import date

import cv2
import numpy as np

from ornimetrics.capture.frames import Frame
from ornimetrics.errors import MediaError, ModelError
from ornimetrics.inference.loader import release_memory
from ornimetrics.messages.delivery import DescribeFile, ExamineFiles
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.messages.sight import Encode, Encoded, TakeStill, TryCamera
from ornimetrics.settings.model import Camera, Power
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.files import deliveries
from ornimetrics.sight.imaging import from_jpeg, levelled
from ornimetrics.sight.live.camera import LiveCamera, resolve
from ornimetrics.sight.live.trial import try_camera
from ornimetrics.sight.loading import SightModelLoader
from ornimetrics.sight.media.stills import still_of
from ornimetrics.sight.models import Models

STALL_SECONDS = 90.0
MODEL_WAIT_SECONDS, REFRESH_SECONDS = 20.0, 15.0


class Sight:
    def __init__(self, config: WorkerConfig, send: Send) -> None:
        cv2.setNumThreads(1)
        self._config, self._send = config, send
        self._loader = SightModelLoader(send, live=True)
        self._cameras: dict[str, LiveCamera] = {}
        self._delivered: dict[str, Frame] = {}  # the live view of each camera that takes files
        self._changed, self._loaded, self._closing = threading.Event(), threading.Event(), False
        self._lock = threading.Lock()
        self._keeper = threading.Thread(target=self._keep, name="sight", daemon=True)
        self._keeper.start()

    def apply(self, config: WorkerConfig) -> None:
        self._config = config
        self._changed.set()

    def answer(self, request: object) -> object:
        match request:
            case TakeStill() if self._file_camera(request.camera):
                if (frame := self._delivered.get(request.camera)) is None:
                    raise MediaError("The camera has delivered nothing since the station started.")
                return still_of(frame, request.max_width, request.focus)
            case DescribeFile():
                return deliveries.describe(request.path, self._config.settings.time_zone)
            case ExamineFiles():
                return self._examine(request)
            case TakeStill():
                return self._running(request.camera).still(request)
            case TryCamera():
                return try_camera(replace(request, source=resolve(request.source)))
            case Encode():
                return self._encode(request)
        raise TypeError(request)

    def stalled(self) -> bool:
        cameras = list(self._cameras.values())
        since = [camera.busy_since for camera in cameras]
        hung = any(time.monotonic() - each > STALL_SECONDS for each in since if each)
        return hung or not self._keeper.is_alive() or not all(camera.is_alive() for camera in cameras)

    def close(self) -> None:
        with self._lock:
            self._closing = True
            while self._cameras:
                self._cameras.popitem()[1].close()
        self._changed.set()

    def _models(self) -> Models:
        self._loaded.wait(MODEL_WAIT_SECONDS)
        if self._loader.models is None:
            raise ModelError("The recognition model has not been downloaded yet.")
        return self._loader.models

    def _encode(self, request: Encode) -> Encoded:
        backbone, crops = self._models().classifier.backbone, [levelled(from_jpeg(jpeg)) for jpeg in request.jpegs]
        if request.role == "second_opinion":
            if (siglip := self._models().classifier.second_opinion) is None:
                raise ModelError("There is no second opinion.")
            return Encoded(np.array([siglip.embed(crop) for crop in crops]), request.role)
        if embedder := self._loader.embedder(request.role):
            try:
                return Encoded(np.array([embedder.embed(crop) for crop in crops]), embedder.id)
            except ModelError as error:
                embedder.failure = str(error)
        return Encoded(np.array([backbone.encode(crop).features for crop in crops], np.float32), backbone.id)

    def _file_camera(self, camera_id: str) -> Camera | None:
        return next((one for one in self._config.settings.cameras if one.id == camera_id and one.takes_files), None)

    def _examine(self, request: ExamineFiles) -> tuple[object, ...]:
        if (camera := self._file_camera(request.camera)) is None:
            raise MediaError("The camera has been changed or removed.")
        models = self._models()
        if self._loader.fetching and not request.recent:  # a file is judged once, and an old one can wait
            raise ModelError("The models are still being downloaded.")
        context = CameraContext(camera, models, self._config, date.fromtimestamp, live=request.recent)
        messages, frame = deliveries.examine(request, context)
        if context.config.settings.privacy.keep_people and not self._config.settings.privacy.keep_people:
            return self._examine(request)  # its pictures were not checked for people, and would be stored as if so
        if request.recent or camera.id not in self._delivered:
            self._delivered[camera.id] = frame
        return messages

    def _running(self, camera_id: str) -> LiveCamera:
        if self._config.settings.power is Power.PAUSED:
            raise MediaError("The station is paused.")
        self._models()
        if (camera := self._cameras.get(camera_id)) is None:
            raise MediaError("The camera has not started yet.")
        return camera

    def _keep(self) -> None:
        while not self._closing:
            self._changed.clear()
            config = self._config
            if models := self._loader.refresh(config.settings):
                with self._lock:
                    self._arrange(models, config)
            if models or not self._loader.fetching:
                self._loaded.set()
            release_memory()
            self._changed.wait(1 if self._loader.unsettled else REFRESH_SECONDS)

    def _arrange(self, models: Models, config: WorkerConfig) -> None:
        idle = self._closing or config.settings.power is Power.PAUSED
        wanted = {} if idle else {camera.id: camera for camera in config.settings.cameras if not camera.takes_files}
        for camera_id, live in list(self._cameras.items()):
            if not (camera_id in wanted and live.adopt(wanted[camera_id], models, config)):
                self._cameras.pop(camera_id).close()
        for camera_id in wanted.keys() - self._cameras.keys():
            self._cameras[camera_id] = LiveCamera(wanted[camera_id], models, config, self._send)
