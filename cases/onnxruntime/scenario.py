"""Profiles three runs of a model whose first node has the given name. ONNX Runtime writes profile_DATE.json."""

import sys

import numpy
import onnxruntime
from onnx import TensorProto, helper

# Large enough for each node to last several microseconds, the unit of the profile.
SIZE = [256, 256]


def make_model(first_node: str) -> bytes:
    nodes = [
        helper.make_node("MatMul", ["x", "x"], ["product"], name=first_node),
        helper.make_node("Softmax", ["product"], ["y"], name="softmax"),
    ]
    inputs, outputs = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, SIZE)] for name in "xy")
    graph = helper.make_graph(nodes, "demo", inputs, outputs)
    return bytes(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()
    )


def main() -> None:
    options = onnxruntime.SessionOptions()
    options.enable_profiling = True
    options.profile_file_prefix = "profile"
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(make_model(sys.argv[1]), options, providers=["CPUExecutionProvider"])
    for _ in range(3):
        session.run(None, {"x": numpy.ones(SIZE, numpy.float32)})
    session.end_profiling()


if __name__ == "__main__":
    main()
