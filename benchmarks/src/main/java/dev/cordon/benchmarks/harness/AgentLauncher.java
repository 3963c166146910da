package dev.cordon.benchmarks.harness;

import dev.cordon.benchmarks.agent.Agent;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts child processes, and can end them all. */
public final class AgentLauncher {
    private final Path graphileAgent;
    private final List<String> jvmOptions;
    private final List<Process> started = new ArrayList<>();
    private boolean aborted;

    public AgentLauncher(Path graphileAgent, List<String> jvmOptions) {
        this.graphileAgent = graphileAgent;
        this.jvmOptions = jvmOptions;
    }

    /** Kills every child, and refuses to start another. */
    public synchronized void abort() {
        aborted = true;
        started.forEach(Process::destroyForcibly);
    }

    public synchronized boolean aborted() {
        return aborted;
    }

    synchronized AgentProcess launch(LibraryId library, Server server, List<String> moreJvmOptions) {
        if (aborted) {
            throw new IllegalStateException("The run was stopped.");
        }
        List<String> command = library == LibraryId.GRAPHILE
                ? List.of("node", graphileAgent.toString())
                : java(library, moreJvmOptions);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        builder.environment().put("BENCHMARK_URL", server.url());
        builder.environment().put("BENCHMARK_RELAYED_URL", server.relayedUrl());
        try {
            Process process = builder.start();
            started.add(process);
            return new AgentProcess(library, process);
        } catch (IOException e) {
            throw new IllegalStateException(
                    "Could not run \"%s\" for %s. Install it, or pass --only cordon."
                            .formatted(command.get(0), library.label()),
                    e);
        }
    }

    private List<String> java(LibraryId library, List<String> moreJvmOptions) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(moreJvmOptions);
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Agent.class.getName(), library.name()));
        return command;
    }
}
