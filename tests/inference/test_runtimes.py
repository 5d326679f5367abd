import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

from ornimetrics.inference.runtimes import LiteRtNetwork

pytestmark = pytest.mark.usefixtures("default_models")


def test_a_signed_8_bit_model_takes_and_gives_floats():
    quantisation = schema.QuantizationParametersT()
    quantisation.scale, quantisation.zeroPoint = [1 / 255], [-128]
    tensor = schema.TensorT()
    tensor.shape, tensor.type, tensor.quantization = [1, 3], schema.TensorType.INT8, quantisation
    graph = schema.SubGraphT()  # its input is its output
    graph.tensors, graph.inputs, graph.outputs, graph.operators = [tensor], [0], [0], []
    model = schema.ModelT()
    model.version, model.subgraphs, model.buffers, model.operatorCodes = 3, [graph], [schema.BufferT()], []
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")

    network = LiteRtNetwork(bytes(builder.Output()))
    assert network.input_type == "float32"
    assert network.run(np.float32([[0, 0.4, 2]]))[0][0] == pytest.approx([0, 0.4, 1], abs=0.003)
