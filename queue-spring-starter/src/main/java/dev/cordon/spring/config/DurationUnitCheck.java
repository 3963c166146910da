package dev.cordon.spring.config;

import java.time.Duration;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;

/** Refuses a duration with no unit. Boot would read {@code timeout=30} as 30 ms, which is unlikely to be intended. */
public final class DurationUnitCheck extends AbstractBindHandler {
    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("cordon");
    private static final Pattern BARE = Pattern.compile("\\+?0*[1-9]\\d*");

    private final Environment environment;

    public DurationUnitCheck(BindHandler parent, Environment environment) {
        super(parent);
        this.environment = environment;
    }

    public static Duration parse(String text) {
        return DurationStyle.detectAndParse(withUnit(text));
    }

    @Override
    public Object onSuccess(ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        ConfigurationProperty property = context.getConfigurationProperty();
        if (result instanceof Duration && property != null && PREFIX.isAncestorOf(name)) {
            String text = environment.resolvePlaceholders(property.getValue().toString());
            SetupException.checking(name.toString(), () -> withUnit(text.strip()));
        }
        return super.onSuccess(name, target, context, result);
    }

    private static String withUnit(String text) {
        if (BARE.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "%1$s has no unit. Write it as %1$sms, %1$ss, %1$sm or %1$sh.".formatted(text));
        }
        return text;
    }
}
