package dev.cordon.sandbox.process;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out the arguments of {@code java} with which a child finds the classes that this JVM has. */
final class ClassPaths {
    /** It runs any main class of an executable jar, which the jar's own launcher cannot. */
    private static final String BOOT_LAUNCHER = "org.springframework.boot.loader.launch.PropertiesLauncher";

    private static final Pattern IN_BOOT_JAR = Pattern.compile("jar:(nested|file):.*!/?(BOOT|WEB)-INF/.*");

    private static final Pattern MODULE_OPTION = Pattern.compile(
            "--(module-path|upgrade-module-path|patch-module|add-(opens|exports|reads)|enable-(preview|native-access))(=.*)?");

    private ClassPaths() {}

    /** The arguments end with the main class. */
    static List<String> arguments(Class<?> mainClass) {
        List<URL> loaded = new ArrayList<>();
        addUrls(mainClass.getClassLoader(), loaded);
        addUrls(Thread.currentThread().getContextClassLoader(), loaded);
        List<String> arguments = new ArrayList<>(moduleOptions());
        List<String> nested = loaded.stream()
                .map(URL::toString)
                .filter(IN_BOOT_JAR.asMatchPredicate())
                .toList();
        if (nested.isEmpty()) {
            arguments.addAll(List.of("-cp", classPath(loaded), mainClass.getName()));
            return arguments;
        }
        boolean war = nested.stream().anyMatch(url -> url.contains("WEB-INF/"));
        String loaderPath = System.getProperty("loader.path", war ? "WEB-INF/classes,WEB-INF/lib" : "");
        if (!loaderPath.isEmpty()) {
            arguments.add("-Dloader.path=" + loaderPath);
        }
        arguments.addAll(List.of("-Dloader.main=" + mainClass.getName(), "-cp", classPath(List.of()), BOOT_LAUNCHER));
        return arguments;
    }

    private static List<String> moduleOptions() {
        List<String> own = ManagementFactory.getRuntimeMXBean().getInputArguments();
        List<String> options = new ArrayList<>();
        own.stream().filter(MODULE_OPTION.asMatchPredicate()).forEach(options::add);
        // Naming the modules turns off the JDK's archived module graph, which a plain class path starts faster with.
        if (System.getProperty("jdk.module.main") != null
                || own.stream().anyMatch(option -> option.startsWith("--add-modules"))) {
            options.add(ModuleLayer.boot().modules().stream()
                    .map(Module::getName)
                    .collect(Collectors.joining(",", "--add-modules=", "")));
        }
        return options;
    }

    /** A launcher, a build tool or a server may load the application from places that are not on the class path. */
    private static void addUrls(@Nullable ClassLoader loader, List<URL> urls) {
        if (loader != null) {
            addUrls(loader.getParent(), urls);
            if (loader instanceof URLClassLoader listed) {
                urls.addAll(List.of(listed.getURLs()));
            }
        }
    }

    private static String classPath(List<URL> loaded) {
        Set<String> entries = new LinkedHashSet<>(List.of(System.getProperty("java.class.path", "")));
        loaded.stream()
                .filter(url -> url.getProtocol().equals("file"))
                .map(ClassPaths::file)
                .forEach(entries::add);
        entries.remove("");
        // An empty class path would mean the working directory.
        return entries.isEmpty()
                ? ProcessBuilder.Redirect.DISCARD.file().getPath()
                : String.join(File.pathSeparator, entries);
    }

    private static String file(URL url) {
        try {
            return Path.of(url.toURI()).toString();
        } catch (URISyntaxException e) {
            // Some loaders do not escape spaces.
            return url.getPath();
        }
    }
}
