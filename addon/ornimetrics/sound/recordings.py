"""What is kept of a bout: a short recording and its spectrogram, unless someone speaks in it."""

import io
import uuid

import av
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw, ImageFont

from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler, to_frame
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sound import Bout
from ornimetrics.settings.model import Privacy
from ornimetrics.sound.bouts import OpenBout
from ornimetrics.sound.model import SoundModel
from ornimetrics.sound.speech import holds_speech

RATE = 24_000  # birds sing below 12 kHz
WIDTH, HEIGHT = 640, 256
_SHADES = np.array([(12, 14, 36), (72, 28, 110), (190, 55, 85), (248, 150, 40), (252, 250, 190)])
_PALETTE = np.stack([np.interp(range(256), np.linspace(0, 255, 5), each) for each in _SHADES.T], 1).astype(np.uint8)


def make_bout(microphone: str, bout: OpenBout, answer: Answer, model: SoundModel, privacy: Privacy) -> Bout:
    assert bout.sound is not None
    sound = Resampler(RATE)(bout.sound, model.rate)
    sound = sound - sound.mean()
    sound *= 0.8 / max(np.abs(sound).max(), 1e-3)
    speech = holds_speech(sound, RATE)
    keep = privacy.keep_speech or not speech
    recording, picture = (_mp3(sound), _spectrogram(sound)) if keep else (None, None)
    about = (uuid.uuid4().hex, microphone, bout.start, bout.end, answer)
    return Bout(*about, recording, picture, bout.features, model.id, speech=speech and keep)


def _mp3(samples: Floats) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", format="mp3") as container:
        stream = container.add_stream("mp3", RATE, {"compression_level": "7"}, layout="mono", bit_rate=64_000)
        assert isinstance(stream, av.AudioStream)
        container.mux(stream.encode(to_frame(samples, RATE)) + stream.encode(None))
    return file.getvalue()


def _spectrogram(samples: Floats) -> bytes:
    frames = sliding_window_view(np.pad(samples, HEIGHT), 2 * HEIGHT)
    frames = frames[np.linspace(0, len(frames) - 1, WIDTH).astype(int)]
    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames * np.hanning(2 * HEIGHT))[:, :HEIGHT]) + 1e-6)
    top = decibels[:, 4:].max()  # wind rumbles below
    floor = np.clip(np.median(decibels[::8]), top - 60, top - 20)
    shades = np.clip((decibels - floor) / (top - floor) * 255, 0, 255).astype(np.uint8)
    picture = Image.fromarray(shades.T[::-1])
    picture.putpalette(_PALETTE.tobytes())
    picture = picture.convert("RGB")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default_imagefont()
    for kilohertz in range(2, RATE // 2000, 2):
        draw.text((2, HEIGHT * (1 - kilohertz * 2000 / RATE) - 6), f"{kilohertz} kHz", "#ccc", font)
    for second in range(1, int(len(samples) / RATE - 0.3) + 1):
        draw.text((WIDTH * second * RATE / len(samples) - 3, 1), f"{second} s", "#ccc", font)
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=80)
    return file.getvalue()
