package dev.cordon.console.cli.shared;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import picocli.CommandLine.IVersionProvider;

/** Reads the version that Maven wrote into the jar. */
final class JarVersion implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
        Properties build = new Properties();
        try (InputStream in =
                JarVersion.class.getResourceAsStream("/META-INF/maven/dev.cordon/queue-console/pom.properties")) {
            if (in != null) {
                build.load(in);
            }
        }
        return new String[] {"cordon " + build.getProperty("version", "(not packaged)")};
    }
}
