#pragma once

// A database with prepared transactions, and a sink for it as a user would write one.

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include <flow/flow.hpp>

namespace flow::test {

struct Ledger {
  using Rows = std::vector<std::string>;
  /// The attempt that began it, its subtask and its checkpoint.
  using TransactionId = std::tuple<std::uint32_t, std::uint32_t, CheckpointId>;

  /// A transaction that is unknown has been committed before.
  void commit(const TransactionId& id) {
    if (auto transaction = prepared.extract(id))
      committed.insert(committed.end(), transaction.mapped().begin(), transaction.mapped().end());
  }

  std::map<TransactionId, Rows> prepared;
  Rows committed;
};

enum class SinkBug : std::uint8_t {
  none,
  /// It rolls back what earlier attempts prepared, including what the checkpoint counts on.
  recovers_nothing,
  commits_when_preparing,
};

class LedgerSink final : public Sink<std::int64_t> {
 public:
  explicit LedgerSink(std::shared_ptr<Ledger> ledger, SinkBug bug = SinkBug::none,
                      OutputLife life = OutputLife::durable)
      : ledger_(std::move(ledger)), bug_(bug), life_(life) {}

  SinkTraits traits() const override { return {.name = "ledger", .life = life_}; }

  std::unique_ptr<SinkWriter<std::int64_t>> open(const OperatorContext& context) const override {
    return std::make_unique<Writer>(ledger_, bug_, context);
  }

  SinkModel<std::int64_t> model() const override {
    const auto ledger = std::make_shared<Ledger>();
    return {.sink = std::make_shared<LedgerSink>(ledger, bug_, life_),
            .committed_rows = [ledger](FileSystem&) { return ledger->committed; }};
  }

 private:
  class Writer final : public SinkWriter<std::int64_t> {
   public:
    Writer(std::shared_ptr<Ledger> ledger, SinkBug bug, const OperatorContext& context)
        : ledger_(std::move(ledger)), bug_(bug), context_(context) {}

    std::size_t write(std::span<Record<std::int64_t>> records) override {
      for (const auto& record : records) rows_.push_back(std::to_string(record.value));
      return records.size();
    }

    Bytes prepare(const CheckpointOrder& checkpoint) override {
      const Ledger::TransactionId id{context_.task.attempt.number, context_.task.subtask, checkpoint.id};
      call_outside(context_, [&] { ledger_->prepared[id] = std::exchange(rows_, {}); });
      if (bug_ == SinkBug::commits_when_preparing) commit(to_bytes(id));
      return to_bytes(id);
    }

    void commit(const Bytes& prepared) override {
      call_outside(context_, [&] { ledger_->commit(from_bytes<Ledger::TransactionId>(prepared)); });
    }

    void recover(std::span<const Bytes> prepared) override {
      if (bug_ != SinkBug::recovers_nothing) SinkWriter::recover(prepared);
      call_outside(context_, [&] {
        std::erase_if(ledger_->prepared,
                      [&](const auto& entry) { return std::get<0>(entry.first) < context_.task.attempt.number; });
      });
    }

   private:
    std::shared_ptr<Ledger> ledger_;
    SinkBug bug_;
    const OperatorContext& context_;
    Ledger::Rows rows_;
  };

  std::shared_ptr<Ledger> ledger_;
  SinkBug bug_;
  OutputLife life_;
};

}  // namespace flow::test
