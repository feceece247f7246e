package dev.bridle.tool.internal.command;

import dev.bridle.tool.sandbox.Sandbox;
import dev.bridle.tool.sandbox.internal.SharedNetwork;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The network that a session's commands share, so that one reaches another's server. It lasts while any is in it. */
final class SessionNetworks {
    private record Network(SharedNetwork shared, Set<Job> jobs) {}

    private final Sandbox sandbox;
    private final Map<String, Network> networks = new HashMap<>();

    SessionNetworks(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    /** Opens the session's network if it needs one, and says whether other commands can reach this one. It blocks. */
    boolean share(Job job) {
        return !sandbox.isolatesNetwork() || enter(job) != null || open(job);
    }

    /** Gives the session's network, if it has one. */
    synchronized @Nullable SharedNetwork enter(Job job) {
        Network network = networks.get(job.sessionId());
        if (network == null) {
            return null;
        }
        network.jobs().add(job);
        return network.shared();
    }

    synchronized void leave(Job job) {
        Network network = networks.get(job.sessionId());
        if (network != null && network.jobs().remove(job) && network.jobs().isEmpty()) {
            networks.remove(job.sessionId());
            network.shared().close();
        }
    }

    private boolean open(Job job) {
        Optional<SharedNetwork> opened = sandbox.openNetwork();
        synchronized (this) {
            opened.filter(shared -> networks.putIfAbsent(job.sessionId(), new Network(shared, new HashSet<>())) != null)
                    .ifPresent(SharedNetwork::close);
            return enter(job) != null;
        }
    }
}
