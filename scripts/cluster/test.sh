#!/usr/bin/env bash
# Runs the cluster scripts on a real one-node Slurm and a real SSH server, both on loopback in a scratch folder.
# It needs root, tilecount on PATH, and Debian's slurm-wlm, munge, parallel, openssh-server and openssh-client.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
daemons=()
export SLURM_CONF=$scratch/slurm.conf PARALLEL_HOME=$scratch/parallel
cd "$scratch"

finish() {
    local status=$?
    if ((status != 0)); then tail -n 20 ./*.log ./*/*.log >&2 || true; fi
    timeout 10 scancel --me 2> /dev/null || true
    kill "${daemons[@]}" 2> /dev/null || true
    wait
    rm -rf "$scratch"
}
trap finish EXIT

start() {
    "$@" &>> daemons.log &
    daemons+=($!)
}

# Waits until a command succeeds. The deadline only guards against a hang.
await() {
    local deadline=$((SECONDS + 1200))
    until "$@"; do
        if ((SECONDS > deadline)); then echo "gave up waiting for: $*" >&2 && return 1; fi
        sleep 0.1
    done
}

start_slurm() {
    # The daemons listen on the address of the host's name.
    if getent ahosts "$(hostname)" | grep -qvE '^(127\.|::1 )'; then
        echo "the host's name resolves to more than loopback; run this under 'unshare --uts' as localhost" >&2
        return 1
    fi
    mkdir state spool
    printf '%s\n' ClusterName=test SlurmctldHost=localhost SlurmctldPort=16817 SlurmdPort=16818 SlurmUser=root \
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny "AuthInfo=socket=$scratch/munge.sock,cred_expire=5" \
        "StateSaveLocation=$scratch/state" "SlurmdSpoolDir=$scratch/spool" "SlurmctldPidFile=$scratch/controller.pid" \
        "SlurmdPidFile=$scratch/node.pid" ProctrackType=proctrack/pgid TaskPlugin=task/none MailProg=/bin/true \
        SelectType=select/cons_tres SelectTypeParameters=CR_CPU_Memory DefMemPerCPU=256 \
        SlurmdParameters=config_overrides SchedulerParameters=batch_sched_delay=0,sched_interval=1 \
        'NodeName=localhost CPUs=2 RealMemory=2000' 'PartitionName=main Nodes=localhost Default=YES' > slurm.conf
    mungekey --create --keyfile munge.key
    start munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.sock" \
        --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed"
    await test -S munge.sock
    start slurmctld -D -c
    start slurmd -D -N localhost
    await node_is_idle
}

start_ssh() {
    for key in host user; do ssh-keygen -q -t ed25519 -N '' -f "$key.key"; done
    mkdir -p /run/sshd
    start "$(command -v sshd)" -D -e -f /dev/null -h "$scratch/host.key" -o ListenAddress=127.0.0.1:16822 \
        -o "AuthorizedKeysFile=$scratch/user.key.pub" -o StrictModes=no -o PasswordAuthentication=no -o PidFile=none \
        -o UsePAM=yes
    printf '%s\n' 'Host worker east west' 'HostName 127.0.0.1' 'Port 16822' "IdentityFile $scratch/user.key" 'BatchMode yes' \
        "UserKnownHostsFile $scratch/known_hosts" 'StrictHostKeyChecking accept-new' 'LogLevel QUIET' > ssh_config
    await ssh -F ssh_config worker true
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2> /dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_saved_work() { grep -qas -e '"scan":"' -e '"finished":{"' "$1"; }

# Compares a file with what the direct command prints.
expect() {
    diff -- "$1" <(tilecount "${@:2}")
    echo "ok: ${*:2}"
}

start_slurm
start_ssh
board="it's \$HOME #1 {} {#}.txt"
printf '%s\n' '#...........' '............'{,,,,,,,,,} '...........#' > "$board"
count=(count "$board" --tiles 'monomino,##/#.' --squares 2 --by 2x2)
sweep=(sweep '{n}x{2n}' --tiles '##/#., domino' -p n=0..6 --format bfile)

"$here/slurm.sh" 4 'a count 100%j' --mem=300M -- "${count[@]}"
"$here/slurm.sh" 3 sweep --cpus-per-task=2 -- "${sweep[@]}"
await queue_is_empty
expect 'a count 100%j/result' "${count[@]}"
expect sweep/result "${sweep[@]}"

# A folder belongs to one question, and the merge sees to that even if no shard has run.
rm sweep/result
other=("${sweep[@]/domino/monomino}")
if "$here/slurm.sh" 3 sweep -- "${other[@]}" 2> complaint; then exit 1; fi
grep -q 'another question' complaint
if "$here/merge.sh" tilecount sweep 3 -- "${other[@]}" 2> complaint; then exit 1; fi
grep -q 'shard-0: this shard is from another question' complaint
[[ ! -e sweep/result ]]

# A folder of an earlier release names no question, and another question must not make it its own.
rm sweep/question
if "$here/shard.sh" tilecount sweep 3 0 "${other[@]}" 2> complaint; then exit 1; fi
"$here/shard.sh" tilecount sweep 3 0 "${sweep[@]:0:6}" > /dev/null

fewest=(sweep '{n}x{n+1}' --squares all --fewest -p n=1..6 --format bfile --value k --offset 3)
"$here/slurm.sh" 2 fewest -- "${fewest[@]}"
await queue_is_empty
expect fewest/result "${fewest[@]}"

"$here/slurm.sh" 2 'on disk' -- count 29x29 --squares 1,2 --memory 12MiB
await queue_is_empty
expect 'on disk/result' count 29x29 --squares 1,2

long=(count 34x34 --squares '1,2')
"$here/slurm.sh" 1 requeued --mem=500M -- "${long[@]}"
await has_saved_work requeued/checkpoint-0
scontrol requeue "$(squeue --noheader --states=running --format=%i)"
await queue_is_empty
grep -q 'goes on from' requeued/shard-0.log
expect requeued/result "${long[@]}"

# The count is held still until the warning comes, so that it cannot end within its time limit.
SLURM_MEM_PER_NODE=1 "$here/slurm.sh" 1 outlasting --time=1 --mem-per-cpu=500M -- "${long[@]}" --quiet
await has_saved_work outlasting/checkpoint-0
counter=$(pgrep --full '^[^ ]*tilecount count .*outlasting/checkpoint-0')
kill -STOP "$counter"
await grep -q 'stopping on SIGUSR1' outlasting/shard-0.log
kill -CONT "$counter"
await queue_is_empty
grep -q requeueing outlasting/shard-0.log
expect outlasting/result "${long[@]}"

"$here/slurm.sh" 2 failing --exclusive -- count 4x4 --tiles Q9
await queue_is_empty
[[ ! -e failing/result ]]
grep -q "shard 1: .*'Q9' is no tile" failing/merge.log

"$here/parallel.sh" 4 'local count' --jobs 2 -- "${count[@]}" > merged
expect merged "${count[@]}"
"$here/parallel.sh" 3 'local sweep' -- "${sweep[@]}" > merged
expect merged "${sweep[@]}"
if "$here/parallel.sh" 3 'local sweep' -- "${other[@]}" > merged 2> complaint; then exit 1; fi
grep -q 'another question' complaint
[[ ! -s merged ]]
TILECOUNT=$(command -v tilecount) "$here/parallel.sh" 2 remote --ssh "ssh -F $scratch/ssh_config" --sshlogin 1/worker \
    --workdir "$scratch" -- "${count[@]}" > merged
expect merged "${count[@]}"

# There are now two machines, each with a folder of its own. Shard 2 fails until it is mended.
mkdir east west
cat > machine << END
#!/bin/sh
host=\$1 && shift
if [ "\$1" = -- ]; then shift; fi
exec ssh -F '$scratch/ssh_config' "\$host" "cd '$scratch/'\$host && \$*"
END
cat > faulty << END
#!/bin/sh
case "\$*" in *'--shard 2/4'*) [ -e '$scratch/mended' ] || { echo 'the disk is full' >&2 && exit 1; } ;; esac
exec '$(command -v tilecount)' "\$@"
END
chmod +x machine faulty
on_machines() {
    TILECOUNT=$scratch/faulty "$here/parallel.sh" 4 apart --ssh "$scratch/machine" --sshlogin "$1" -- "${plain[@]}"
}
plain=(count 16x16 --squares '1,2')
if on_machines 1/east,1/west 2> complaint; then exit 1; fi
grep -q 'shard 2: the disk is full' complaint
# The work is moved, as though the last run had dealt the shards otherwise.
mv east/apart/* west/apart/
touch mended
on_machines 1/east,1/west > merged
expect merged "${plain[@]}"
[[ $(find east west -name 'checkpoint-?' | wc -l) == 4 ]]
