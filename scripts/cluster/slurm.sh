#!/usr/bin/env bash
# Submits a count or a sweep as a Slurm array, and a job that merges its shards into FOLDER/result.
# Usage: slurm.sh SHARDS FOLDER [SBATCH OPTION...] -- count|sweep ARGUMENT...
# The nodes must share FOLDER, the program and any input files. The same command goes on from what FOLDER holds.
# The option -u is not set, since under it an empty array is an error before bash 4.4.
set -eo pipefail
shopt -s extglob

here=$(dirname "$0")
# shellcheck source=scripts/cluster/arguments.sh
source "$here/arguments.sh"
program=$(realpath "$(command -v "${TILECOUNT:-tilecount}" || echo "${TILECOUNT:-tilecount} is not on PATH" >&2)")
if [[ -e $folder/result ]]; then
    echo "$folder/result exists; name another folder, or to run the same job again, delete that file" >&2
    exit 2
fi
# The shards and the merge make this check too. If the question's files cannot be read here, only they can.
if [[ -s $folder/question ]] && fingerprint=$("$program" "${job[@]}" --fingerprint 2> /dev/null) &&
    [[ $(< "$folder/question") != "$fingerprint in $shards shards" ]]; then
    echo "$folder holds the work of another question, or of another number of shards; name another folder" >&2
    exit 2
fi
mkdir -p "$folder"
logs=${folder//%/%%}

# Slurm warns a task two minutes before its time is up, which is long enough to save some tens of gigabytes.
warning=B:USR1@120
# The merge job takes all the array's options but its resources.
array_options=() common_options=()
set -- "${scheduler_options[@]}"
while (($#)); do
    case $1 in
        --signal) warning=$2 && shift ;;
        --signal=*) warning=${1#*=} ;;
        -[acGLNn] | --array | --cpus-per-@(task|gpu) | --gpus?(-per-*([a-z])) | --gres | --licenses | \
            --mem?(-per-cpu|-per-gpu) | --mincpus | --nodes | --ntasks?(-per-*([a-z])) | --tmp)
            array_options+=("$1" "$2") && shift ;;
        -[acGLNn]?* | --array=* | --cpus-per-* | --exclusive* | --gpus* | --gres* | --licenses=* | --mem* | \
            --mincpus=* | --nodes=* | --ntasks* | --tmp=*)
            array_options+=("$1") ;;
        *) common_options+=("$1") ;;
    esac
    shift
done
# Without B, Slurm signals only job steps, and a task has none.
case $warning in
    B:* | BR:* | RB:*) ;;
    R:*) warning=B$warning ;;
    *) warning=B:$warning ;;
esac
# These describe the job that this script may be running in, and the tasks would inherit them.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_CPUS_PER_TASK

submit() { sbatch --parsable --requeue --open-mode=append --job-name=tilecount "${common_options[@]}" "$@"; }
submitted=$(submit "${array_options[@]}" --signal="$warning" --array="0-$((shards - 1))" \
    --output="$logs/shard-%a.log" "$here/shard.sh" "$program" "$folder" "$shards" array "${job[@]}")
array=${submitted%%;*}
if [[ $submitted == *\;* ]]; then common_options+=(--clusters="${submitted#*;}"); fi

unset SBATCH_ARRAY_INX SBATCH_EXCLUSIVE SBATCH_MEM_PER_NODE SBATCH_MEM_PER_CPU SBATCH_GRES
merge=$(submit --dependency="afterany:$array" --cpus-per-task=1 --output="$logs/merge.log" \
    "$here/merge.sh" "$program" "$folder" "$shards" "${merge_options[@]}" -- "${job[@]}")
echo "Array $array counts. Job ${merge%%;*} then writes $folder/result, or says why not in $folder/merge.log"
