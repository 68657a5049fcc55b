"""A server on loopback that answers as OpenML, UCI and a file host do."""

import hashlib
import io
import json
import threading
import time
import zipfile
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API = "/api/v1/xml"


def xml(root, **children):
    def element(name, value, attributes=""):
        if isinstance(value, list):
            return "".join(element(name, item) for item in value)
        if isinstance(value, dict):
            attributes += "".join(f' {k[1:]}="{v}"' for k, v in value.items() if k[0] == "@")
            inner = (element(k, v) for k, v in value.items() if k[0] not in "@#")
            value = value.get("#", "") + "".join(inner)
        return f"<oml:{name}{attributes}>{value}</oml:{name}>"

    return element(root, children, ' xmlns:oml="http://openml.org/openml"').encode()


class StandIn(ThreadingHTTPServer):
    """`replies` maps a path to its bytes, and `failures` to a status, "silent", "slow" or "cut".

    A failure of `API` is that of all OpenML.
    """

    daemon_threads = True
    content_type = "text/plain; charset=utf-8"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.failures, self.asked = {}, {}, Counter()
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def variables(self):
        urls = {f"BAYESBENCH_{name}_URL": self.url for name in ("OPENML", "UCI", "GITHUB")}
        return urls | {"no_proxy": "127.0.0.1"}

    def add_openml(self, id, name, arff, target="class", encoding="utf-8", **more):
        content = self.replies[f"/download/{id}"] = arff.encode(encoding)
        self.replies[f"{API}/data/{id}"] = xml(
            "data_set_description",
            id=id,
            name=name,
            version=1,
            format="ARFF",
            url=f"{self.url}/download/{id}",
            md5_checksum=hashlib.md5(content).hexdigest(),
            default_target_attribute=target,
            **more,
        )
        rows = {"name": "NumberOfInstances", "value": arff.partition("@data\n")[2].count("\n")}
        self.replies[f"{API}/data/qualities/{id}"] = xml("data_qualities", quality=[rows])

    def add_task(self, id, dataset, test_rows, n_rows, sizes=(None,), type_id=1):
        """`test_rows` lists those of each fold, and `sizes` the samples of its training rows."""
        feature = {"index": 0, "name": "class", "data_type": "nominal", "nominal_value": ["p", "q"]}
        self.replies[f"{API}/data/features/{dataset}"] = xml("data_features", feature=[feature])
        names = ("rowid", "repeat", "fold", "sample")
        columns = "".join(f"@attribute {name} numeric\n" for name in names)
        rows = "".join(
            f"{'TEST' if row in tested else 'TRAIN'},{row},0,{fold},{sample}\n"
            for fold, tested in enumerate(test_rows)
            for sample, size in enumerate(sizes)
            for row in [*tested, *sorted(set(range(n_rows)) - set(tested))[:size]]
        )
        splits = f"@relation s\n@attribute type {{TRAIN,TEST}}\n{columns}@data\n{rows}"
        self.replies[f"/splits/{id}"] = splits.encode()
        procedure = {
            "id": 1,
            "type": "crossvalidation",
            "data_splits_url": f"{self.url}/splits/{id}",
            "parameter": [{"@name": f"number_{what}", "#": "1"} for what in ("repeats", "folds")],
        }
        source = {"data_set_id": dataset, "target_feature": "class"}
        self.replies[f"{API}/task/{id}"] = xml(
            "task",
            task_id=id,
            task_type_id=type_id,
            task_type="Supervised Classification",
            input=[
                {"@name": "source_data", "data_set": source},
                {"@name": "estimation_procedure", "estimation_procedure": procedure},
            ],
        )

    def add_suite(self, id, tasks):
        words = dict.fromkeys(["name", "description", "status", "creation_date", "creator"], 1)
        self.replies[f"{API}/study/{id}"] = xml(
            "study", id=id, main_entity_type="task", tasks={"task_id": tasks}, **words
        )

    def add_uci(self, id, name, table="", variables=(), files=None):
        data = {"name": name, "data_url": table and f"{self.url}/static/public/{id}/data.csv"}
        data["num_instances"] = table.count("\n") - 1 if table else None
        data["variables"] = [dict(zip(("name", "role", "type"), v, strict=True)) for v in variables]
        self.replies[f"/api/dataset?id={id}"] = json.dumps({"status": 200, "data": data}).encode()
        self.replies[f"/static/public/{id}/data.csv"] = table.encode()
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for file, text in (files or {}).items():
                archive.writestr(file, text)
        self.replies[f"/static/public/{id}/{name.lower()}.zip"] = buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked[self.path] += 1
        failure, body = server.failures.get(self.path), server.replies.get(self.path)
        if self.path.startswith(API):
            failure = failure or server.failures.get(API)
        status = failure if isinstance(failure, int) else 200
        if failure == "silent":
            server.closing.wait()
            return
        if status != 200:
            body = b"Something went wrong"
        elif body is None and self.path.startswith(API):
            status, body = 412, xml("error", code=111, message="Unknown dataset")
        elif body is None and self.path.startswith("/api/dataset"):
            body = b'{"status": 404, "message": "Dataset not found"}'
        elif body is None:
            status, body = 404, b"Not found"
        self.send_response(status)
        self.send_header("Content-Type", server.content_type)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if failure == "slow":
            with suppress(OSError):  # until the client hangs up
                for byte in body:
                    self.wfile.write(bytes([byte]))
                    time.sleep(0.1)
            return
        self.wfile.write(body[: len(body) // 2] if failure == "cut" else body)

    def log_message(self, *_):
        pass
