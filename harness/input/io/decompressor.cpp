#include "input/io/decompressor.hpp"

#include <isa-l/igzip_lib.h>
#include <lz4frame.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <cstdint>
#include <new>

namespace tracegold {
namespace {

constexpr std::string_view kGzipMagic = "\x1F\x8B";
constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";
constexpr std::string_view kLz4Magic = "\x04\x22\x4D\x18";
constexpr std::string_view kWrongChecksum = "its checksum is wrong";
constexpr std::string_view kUndecodable = "it cannot be decoded";

// zstd and lz4 share sixteen magic numbers for frames that a reader skips. pzstd starts its files with one.
constexpr std::string_view kSkippableEnd = "\x2A\x4D\x18";
bool may_start_skippable(char byte) { return byte >= '\x50' && byte <= '\x5F'; }

// ISA-L inflates several times as fast as zlib, which counts where both cores are parsing.
class GzipDecompressor final : public Decompressor {
 public:
  GzipDecompressor() {
    isal_inflate_init(&stream_);
    start_member();
  }
  [[nodiscard]] std::string_view name() const override { return "gzip"; }
  [[nodiscard]] bool may_start(char byte) const override { return byte == kGzipMagic[0]; }

  Step advance(std::string_view& in, std::span<char>& out) override {
    if (stream_.block_state == ISAL_BLOCK_FINISH) start_member();
    stream_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in.data()));  // it is only read
    stream_.avail_in = static_cast<std::uint32_t>(in.size());
    stream_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    stream_.avail_out = static_cast<std::uint32_t>(out.size());
    // The header is read apart, since isal_inflate forgets its flags between two chunks.
    int outcome = in_header_ ? isal_read_gzip_header(&stream_, &header_) : ISAL_DECOMP_OK;
    in_header_ = outcome != ISAL_DECOMP_OK;
    if (!in_header_) outcome = isal_inflate(&stream_);
    in.remove_prefix(in.size() - stream_.avail_in);
    out = out.last(stream_.avail_out);
    if (outcome < 0) return {.damage = outcome == ISAL_INCORRECT_CHECKSUM ? kWrongChecksum : kUndecodable};
    return {.frame_ended = stream_.block_state == ISAL_BLOCK_FINISH};
  }

 private:
  void start_member() {
    isal_inflate_reset(&stream_);
    stream_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&header_);
    in_header_ = true;
  }

  inflate_state stream_{};
  isal_gzip_header header_{};
  bool in_header_ = true;
};

class ZstdDecompressor final : public Decompressor {
 public:
  ZstdDecompressor() {
    constexpr int kLargestWindowLog = 30;  // a gigabyte, as of zstd --long=30
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kLargestWindowLog);
  }
  [[nodiscard]] std::string_view name() const override { return "zstd"; }
  [[nodiscard]] bool may_start(char byte) const override { return byte == kZstdMagic[0] || may_start_skippable(byte); }

  Step advance(std::string_view& in, std::span<char>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t outcome = ZSTD_decompressStream(context_.get(), &to, &from);
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    switch (ZSTD_getErrorCode(outcome)) {
      case ZSTD_error_no_error:
        return {.frame_ended = outcome == 0};
      case ZSTD_error_checksum_wrong:
        return {.damage = kWrongChecksum};
      case ZSTD_error_dictionary_wrong:
        return {.damage = "it asks for a dictionary"};
      case ZSTD_error_frameParameter_windowTooLarge:
        return {.damage = "it asks for a window of more than a gigabyte"};
      default:
        return {.damage = kUndecodable};
    }
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Lz4Decompressor final : public Decompressor {
 public:
  Lz4Decompressor() {
    LZ4F_dctx* made = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&made, LZ4F_VERSION)) != 0) throw std::bad_alloc();
    context_.reset(made);
  }
  [[nodiscard]] std::string_view name() const override { return "lz4"; }
  [[nodiscard]] bool may_start(char byte) const override { return byte == kLz4Magic[0] || may_start_skippable(byte); }

  Step advance(std::string_view& in, std::span<char>& out) override {
    size_t read = in.size();
    size_t written = out.size();
    const size_t outcome = LZ4F_decompress(context_.get(), out.data(), &written, in.data(), &read, nullptr);
    if (LZ4F_isError(outcome) != 0) {  // the codes of errors are not in the library's stable interface
      return {.damage = std::string_view(LZ4F_getErrorName(outcome)).ends_with("Checksum_invalid") ? kWrongChecksum
                                                                                                   : kUndecodable};
    }
    in.remove_prefix(read);
    out = out.subspan(written);
    return {.frame_ended = outcome == 0};
  }

 private:
  std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> context_{nullptr, LZ4F_freeDecompressionContext};
};

}  // namespace

std::unique_ptr<Decompressor> decompressor_for(std::string_view start) {
  if (start.starts_with(kGzipMagic)) return std::make_unique<GzipDecompressor>();
  if (start.starts_with(kLz4Magic)) return std::make_unique<Lz4Decompressor>();
  const bool skips = !start.empty() && may_start_skippable(start[0]) && start.substr(1).starts_with(kSkippableEnd);
  if (skips || start.starts_with(kZstdMagic)) return std::make_unique<ZstdDecompressor>();
  return nullptr;
}

std::string_view without_compression_suffix(std::string_view name) {
  for (const std::string_view suffix : {".gz", ".zst", ".zstd", ".lz4"}) {
    if (name.ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return name;
}

}  // namespace tracegold
