// The .rpd of rocmProfileData: the host's calls in rocpd_api, the device's work in rocpd_op, and a table that joins
// them.
#include "base/text/strings.hpp"
#include "input/formats/sqlite/schema.hpp"

namespace tracegold::format::sqlite {
namespace {

std::string rpd_text(Database& database, Activity& row, std::string_view column) {
  return member(row.follow(database, column, "rocpd_string"), "string").text.str();
}

std::string_view category_of_call(std::string_view name) {
  if (name == "UserMarker") return "user_annotation";
  if (name.starts_with("hip")) return "hip_runtime";
  if (name.starts_with("cuda")) return "cuda_runtime";
  if (name.starts_with("cu")) return "cuda_driver";
  return name.ends_with("::writeRows") || name.ends_with("_callback") ? "overhead" : "api";
}

void read_rpd_call(Database& database, Activity& row) {
  row.name = rpd_text(database, row, "apiName_id");
  row.category = category_of_call(row.name);
  // Since version 3, texts that seldom repeat have a table of their own.
  const Value arguments =
      member(database.find_row(database.has_table("rocpd_ustring") ? "rocpd_ustring" : "rocpd_string", "id",
                               row.take("args_id")),
             "string");
  if (row.category == "user_annotation") {
    row.name = arguments.text;
  } else if (!arguments.text.empty()) {
    row.take("parameters");
    add(row.cells, "parameters", arguments);
  }
  row.pid = row.take("pid").text;
  row.tid = row.take("tid").text;
  row.take_times();
  row.set_aside({"category_id", "domain_id"});
  row.correlate(integer_in(row.take("id")).value_or(0), 0);
  if (row.category == "overhead" || row.category == "api") row.move_to_own_track();
}

std::string_view category_of_work(std::string_view type, bool is_named) {
  const std::string lower = lower_case(type);
  if (contains(lower, "copy") || contains(lower, "memcpy")) return "gpu_memcpy";
  if (contains(lower, "fill") || contains(lower, "memset")) return "gpu_memset";
  if (contains(lower, "barrier") || contains(lower, "marker")) return "gpu_sync";
  return is_named || contains(lower, "kernel") ? "kernel" : "gpu_sync";
}

// The sizes of a kernel or a copy are stored with its call.
void add_sizes(Database& database, Activity& row, const Value& call) {
  const bool is_kernel = row.category == "kernel";
  for (const Value& cell :
       database.find_row(is_kernel ? "rocpd_kernelapi" : "rocpd_copyapi", "api_ptr_id", call).items) {
    const std::string_view key = cell.key == "size" ? "bytes" : cell.key.view();
    if ((key == "bytes" || key.starts_with("grid") || key.starts_with("workgroup")) && find(row.cells, key) == nullptr)
      add(row.cells, key, cell);
  }
}

void read_rpd_work(Database& database, Activity& row) {
  const std::string type = rpd_text(database, row, "opType_id");
  const std::string description = rpd_text(database, row, "description_id");
  row.category = category_of_work(type, !description.empty());
  row.name = description.empty() ? type : description;
  const Value call = member(database.find_row("rocpd_api_ops", "op_id", row.take("id")), "api_id");
  // Several processes may write one file, and each numbers its own queues.
  row.place_on_stream(row.take("gpuId").text, row.take("queueId").text, "");
  if (const Value owner = member(database.find_row("rocpd_api", "id", call), "pid"); owner.kind != Kind::null)
    row.tid += fmt::format(" of {}", owner.text.view());
  row.take_times();
  row.set_aside({"sequenceId", "completionSignal"});
  row.correlate(integer_in(call).value_or(0), 0);
  add_sizes(database, row, call);
  if (row.category == "gpu_sync") row.move_to_own_track();
}

}  // namespace

ReaderOfTable rpd_schema(Database& database) {
  if (!database.has_table("rocpd_api") || !database.has_table("rocpd_op")) return nullptr;
  return [&database](const std::string& table) -> RowReader {
    if (table != "rocpd_api" && table != "rocpd_op") return nullptr;
    return [&database, read = table == "rocpd_api" ? read_rpd_call : read_rpd_work](Activity& row) {
      read(database, row);
    };
  };
}

}  // namespace tracegold::format::sqlite
