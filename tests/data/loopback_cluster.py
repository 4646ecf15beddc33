"""A real Ray cluster on loopback, for the tests. Reads `add [CORES GPUS]` and `remove` from stdin.

It must be started with the environment of `private_home`, which keeps Ray on this machine.
"""

import os
import sys

assert (
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] == os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
)

os.environ["RAY_TMPDIR"] = os.environ["HOME"]  # or it would announce itself in /tmp/ray

from ray.cluster_utils import Cluster  # noqa: E402

NODE = {"num_cpus": 1, "object_store_memory": 100 << 20}
head = NODE | {"include_dashboard": False, "num_gpus": 1}
cluster = Cluster(initialize_head=True, head_node_args=head)
try:
    print("address", cluster.address, flush=True)
    for line in sys.stdin:
        word, *amounts = line.split()
        if word == "add":
            size = dict(zip(["num_cpus", "num_gpus"], map(int, amounts), strict=False))
            node = cluster.add_node(**NODE | size)
        else:
            cluster.remove_node(node, allow_graceful=False)
        print("done", flush=True)
finally:
    cluster.shutdown()
