#!/usr/bin/env bash
# Does one shard of a count or a sweep, or goes on with it, and leaves it in FOLDER/shard-INDEX.
# Usage: shard.sh PROGRAM FOLDER SHARDS INDEX count|sweep ARGUMENT...    In a Slurm array, INDEX is "array".
# This file needs no other, since Slurm and SSH run a copy of it.
set -euo pipefail

program=$1 folder=$2 shards=$3 index=$4
shift 4
job=("$@")
is_slurm_task=false

is_given() {
    local argument
    for argument in "${job[@]}"; do
        if [[ $argument == "$1" || $argument == "$1"=* ]]; then return 0; fi
    done
    return 1
}

keep_to_allocation() {
    local cpus=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
    local mebibytes=$((${SLURM_MEM_PER_CPU:-0} * cpus)) per_node=${SLURM_MEM_PER_NODE:-0}
    # If both are set, one is left over from the job that submitted this one.
    if ((per_node > 0 && (mebibytes == 0 || per_node < mebibytes))); then mebibytes=$per_node; fi
    is_given --threads || job+=(--threads "$cpus")
    # The allocation must also hold the pages of a checkpoint on their way to disk.
    if ((mebibytes > 0)) && ! is_given --memory; then job+=(--memory "$((mebibytes * 9 / 10))MiB"); fi
}

# Gives the job the first of this machine's temporary folders that is on a disk. A count uses it only if it must.
add_scratch() {
    local candidate
    for candidate in "${SLURM_TMPDIR:-}" "${TMPDIR:-}" /tmp /var/tmp; do
        if [[ -d $candidate && -w $candidate && ! $(stat -f -c %T -- "$candidate" 2> /dev/null) =~ ^(tmp|ram)fs$ ]]; then
            job+=("--scratch=$candidate")
            return
        fi
    done
}

holds_work() {
    local file
    for file in "$folder"/{shard,checkpoint}-*; do
        if [[ $file =~ -[0-9]+$ ]]; then return 0; fi
    done
    return 1
}

# A folder belongs to the first question that is worked on in it. One that holds work of an earlier release stays
# unclaimed, and there the program alone refuses the files of another question.
claim_folder() {
    local fingerprint claim=$folder/question-$index.partial
    fingerprint=$("$program" "${job[@]}" --fingerprint)
    mkdir -p "$folder"
    if [[ ! -e $folder/question ]] && ! holds_work; then
        echo "$fingerprint in $shards shards" > "$claim"
        mv "$claim" "$folder/question"
    fi
    if [[ -e $folder/question && $(< "$folder/question") != "$fingerprint in $shards shards" ]]; then
        echo "$folder holds the work of another question, or of another number of shards; name another folder" >&2
        exit 2
    fi
}

# Runs the program, and sets $status. A signal asks it to save and stop, and sets $signal.
run() {
    local name child
    "$program" "${job[@]}" "$@" <&0 &
    child=$!
    for name in USR1 USR2 HUP INT TERM XCPU; do
        # shellcheck disable=SC2064  # Both values are meant as they are now.
        trap "signal=$name; echo 'stopping on SIG$name' >&2; kill -TERM $child 2> /dev/null || true" "$name"
    done
    # A signal ends the wait, but not yet the program.
    while wait "$child" && status=0 || status=$?; kill -0 "$child" 2> /dev/null; do :; done
    if [[ -n $signal ]]; then wait "$child" && status=0 || status=$?; fi
}

# Prints a text that changes whenever work is stored. A checkpoint is replaced by a new file at each save.
stored_work() {
    local pattern='' previous='' argument files=("$checkpoint")
    for argument in "${job[@]}"; do
        if [[ $previous == --checkpoint || $argument == --checkpoint=* ]]; then pattern=${argument#--checkpoint=}; fi
        previous=$argument
    done
    # A sweep has a checkpoint for each case, with the parameters in its name.
    # shellcheck disable=SC2001  # No pattern of bash's own stops at the first closing brace.
    if [[ -n $pattern ]]; then mapfile -t files < <(compgen -G "$(sed 's/{[^}]*}/*/g' <<< "$pattern")"); fi
    stat --format='%i %y' -- "${files[@]:-}" 2> /dev/null || true
    wc -l 2> /dev/null < "$shard" || true
}

# Slurm also sends SIGTERM to a task that is cancelled or already requeued, which is then no longer running.
requeue_if_warned() {
    local task=${SLURM_ARRAY_JOB_ID}_$index
    if [[ $signal == TERM && $(squeue --noheader --jobs="$task" --format=%T) != RUNNING ]]; then return; fi
    if [[ $(stored_work) == "$stored_before" ]]; then
        echo "nothing was saved within the time limit, so this task is not requeued; give it more --time" >&2
        return
    fi
    echo "requeueing task $task" >&2
    scontrol requeue "$task"
}

if [[ $index == array ]]; then
    is_slurm_task=true index=$SLURM_ARRAY_TASK_ID
    keep_to_allocation
fi
shard=$folder/shard-$index checkpoint=$folder/checkpoint-$index signal=
if $is_slurm_task; then stored_before=$(stored_work); fi
is_given --quiet || is_given -q || job+=(--quiet)
is_given --scratch || add_scratch
claim_folder
job+=(--shard "$index/$shards")

if [[ ${job[0]} == count ]]; then
    run --checkpoint "$checkpoint" > "$shard.partial"
    # After a failed save the answer is still whole.
    if [[ -s $shard.partial ]] && ((status <= 1)); then mv "$shard.partial" "$shard" && status=0; fi
else
    run -o "$shard" --resume
    # A case that hits a limit still has its row, and merge reports it.
    if ((status == 3)) && [[ -f $shard ]]; then status=0; fi
fi
if ((status == 0)); then
    $is_slurm_task || cat "$shard"
elif ((status > 128)) && [[ -n $signal ]] && $is_slurm_task; then
    requeue_if_warned
fi
exit "$status"
