package dev.cordon.console.cli;

import dev.cordon.WorkQueue;
import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServer;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.RootCommand;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "dashboard",
        description = "Serve the dashboard, and metrics for Prometheus, until stopped.",
        footer =
                "%nBrowsers must open the link that it prints. With CORDON_DASHBOARD_PASSWORD or --password-file, they sign in instead, under any user name.")
final class DashboardCommand implements Callable<Integer> {
    private final RootCommand root;

    @Option(
            names = {"-p", "--port"},
            paramLabel = "PORT",
            description = "Default: ${DEFAULT-VALUE}; 0 takes a free one")
    private int port = 8484;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Default: ${DEFAULT-VALUE}. Any address but loopback needs a password.")
    private String bind = "127.0.0.1";

    @Option(names = "--password-file", paramLabel = "FILE", description = "A file that contains the password.")
    private @Nullable Path passwordFile;

    @Option(
            names = "--allowed-hosts",
            split = ",",
            paramLabel = "NAME",
            description = "The names under which browsers reach it, beside localhost and its address.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--read-only", description = "Refuse every change.")
    private boolean readOnly;

    @Option(names = "--no-secret", description = "Need no secret link, so that every user of this machine can use it.")
    private boolean noSecret;

    DashboardCommand(RootCommand root) {
        this.root = root;
    }

    @Override
    public Integer call() throws IOException {
        DashboardOptions options = DashboardOptions.defaults()
                .label(root.url().location() + " · " + root.schema())
                .readOnly(readOnly)
                .secretLink(!noSecret)
                .allowedHosts(hosts)
                .password(password());
        InetSocketAddress address = new InetSocketAddress(bind, port);

        try (WorkQueue queue = root.queueBuilder().build();
                DashboardServer server = DashboardServer.start(queue, address, options)) {
            root.report(
                    Map.of("url", server.uri()),
                    () -> root.terminal.println("The dashboard is at %s (Ctrl-C stops it)".formatted(server.uri())));
            root.terminal.flush();
            new CountDownLatch(1).await();
        } catch (BindException e) {
            throw new IllegalArgumentException(
                    "Cannot listen on %s port %s: %s. Choose another with --port or --bind."
                            .formatted(bind, port, e.getMessage()),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return ExitStatus.OK;
    }

    private @Nullable String password() throws IOException {
        if (passwordFile == null) {
            return root.environment.get("CORDON_DASHBOARD_PASSWORD");
        }
        if (Files.isDirectory(passwordFile) || !Files.isReadable(passwordFile)) {
            throw new IllegalArgumentException("--password-file names no file that can be read.");
        }
        return Files.readString(passwordFile).replace("\uFEFF", "").strip();
    }
}
