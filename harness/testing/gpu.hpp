// For tests: the databases of GPU tools, and PyTorch's execution trace.
#pragma once

#include <sqlite3.h>

#include <stdexcept>
#include <string>

namespace tracegold::testing {

// The bytes of the file that these statements make.
inline std::string database_of(const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_open(":memory:", &database);
  const bool failed = sqlite3_exec(database, ("PRAGMA page_size = 512;" + sql).c_str(), nullptr, nullptr, nullptr) != 0;
  const std::string problem = sqlite3_errmsg(database);
  sqlite3_int64 size = 0;
  unsigned char* image = sqlite3_serialize(database, "main", &size, 0);
  std::string bytes(image, image + size);
  sqlite3_free(image);
  sqlite3_close(database);
  if (failed) throw std::logic_error(problem);
  return bytes;
}

// Thread 9 of process 5 launches a kernel, and asks for something before that has ended.
inline const std::string kNsightSql = R"(
  CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
  INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'gemm'), (3, 'cudaDeviceGetPCIBusId_v4010');
  CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
  INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (10001, 15003, 5 << 24 | 9, 7, 1), (21007, 22001, 5 << 24 | 9, 8, 3);
  CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, demangledName, gridX);
  INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (20011, 40013, 0, 7, 7, 5 << 24, 2, 64);
)";

inline const std::string kExecutionTrace = R"({"schema":"1.0.1","pid":7,"start_ts":15,"nodes":[
{"name":"[pytorch|profiler|execution_graph|thread]","id":2,"parent":1},
{"name":"aten::empty","id":4,"parent":3},
{"name":"aten::ones","id":3,"parent":2},
{"name":"[pytorch|profiler|execution_graph|process]","id":1,"parent":1}],"finish_ts":19})";

}  // namespace tracegold::testing
