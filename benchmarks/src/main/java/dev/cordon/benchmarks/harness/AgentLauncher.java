package dev.cordon.benchmarks.harness;

import dev.cordon.benchmarks.agent.Agent;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts child processes, and can end them all. */
public final class AgentLauncher {
    private final Path target;
    private final List<String> jvmOptions;
    private final List<Process> started = new ArrayList<>();
    private boolean aborted;

    /** @param target where the build has put graphile-worker and the class path of DBOS */
    public AgentLauncher(Path target, List<String> jvmOptions) {
        this.target = target;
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
                ? List.of("node", target.resolve("graphile/agent.mjs").toString())
                : java(library, moreJvmOptions);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        // These could make DBOS connect to its Conductor service and start its admin server.
        builder.environment().keySet().removeIf(name -> name.startsWith("DBOS"));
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
        command.addAll(List.of("-cp", classPath(library), Agent.class.getName(), library.name()));
        return command;
    }

    private String classPath(LibraryId library) {
        String common = System.getProperty("java.class.path");
        try {
            return library == LibraryId.DBOS
                    ? common + File.pathSeparator + Files.readString(target.resolve("dbos.classpath"))
                    : common;
        } catch (IOException e) {
            throw new IllegalStateException("Could not read the class path of DBOS. Start with benchmarks/run.", e);
        }
    }
}
