#include "libflow/checkpoint/receipt.hpp"

#include "libflow/checkpoint/checkpoint_store.hpp"

namespace flow {
namespace {

constexpr std::string_view blank_ending = ".receipt";

std::string when_signed(const std::string& blank) { return blank + "-signed"; }

}  // namespace

Receipt::Receipt(FileSystem& files, const std::string& state_folder, const std::string& name)
    : files_(files),
      state_folder_(state_folder),
      checkpoints_(checkpoints_in(state_folder)),
      blank_((checkpoints_ + '/' + name).append(blank_ending)) {}

void Receipt::ask() const {
  if (files_.find(blank_) || files_.find(when_signed(blank_))) return;
  create_durable_folder(files_, checkpoints_, FolderAccess::owner_only);
  files_.create(blank_);
  files_.sync_folder(checkpoints_);
}

void Receipt::withdraw_others() const {
  if (!files_.find(checkpoints_)) return;
  for (const FileInfo& file : files_.list(checkpoints_)) {
    if (file.path.ends_with(blank_ending) && file.path != blank_) files_.remove(file.path);
  }
}

bool Receipt::proves_finished() const {
  RecoveryPlan plan;
  plan.checkpoints = checkpoints_;
  return files_.find(when_signed(blank_)) && !find_checkpoints(files_, plan).latest;
}

void Receipt::discard() const {
  for (const std::string& path : {blank_, when_signed(blank_), checkpoints_, state_folder_}) files_.remove(path);
}

void sign_receipts(FileSystem& files, const std::string& checkpoints) {
  if (checkpoints.empty() || !files.find(checkpoints)) return;
  for (const FileInfo& file : files.list(checkpoints)) {
    if (!file.path.ends_with(blank_ending)) continue;
    files.rename(file.path, when_signed(file.path));
    files.sync_folder(checkpoints);
  }
}

}  // namespace flow
