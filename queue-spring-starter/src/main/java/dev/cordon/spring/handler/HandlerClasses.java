package dev.cordon.spring.handler;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;
import org.springframework.core.type.filter.AbstractTypeHierarchyTraversingFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * The classes in the application's packages that have handlers, but are not known to be the class of any bean. They tell
 * which lazy beans must be created to find their handlers. The class files are read on first use.
 */
final class HandlerClasses {
    private final Supplier<List<Class<?>>> classes;

    HandlerClasses(ConfigurableListableBeanFactory beans, HandlerAnnotations annotations, List<HandlerMethod> known) {
        classes = SingletonSupplier.of(() -> scan(beans, annotations)
                .filter(type -> known.stream().noneMatch(handler -> type.equals(handler.beanType())))
                .toList());
    }

    /** Reads the class files, so it also works for a class whose methods reflection cannot list. */
    static boolean hasHandlers(Class<?> type, HandlerAnnotations annotations) {
        try {
            var readers = new SimpleMetadataReaderFactory(type.getClassLoader());
            return new HasHandlers(annotations).match(readers.getMetadataReader(type.getName()), readers);
        } catch (IOException generatedClass) {
            return false;
        }
    }

    /** Whether a bean of this declared type could be an instance of one of these classes. */
    boolean includeSubclassOf(@Nullable Class<?> declared) {
        return declared != null && classes.get().stream().anyMatch(declared::isAssignableFrom);
    }

    private static Stream<Class<?>> scan(ConfigurableListableBeanFactory beans, HandlerAnnotations annotations) {
        if (!AutoConfigurationPackages.has(beans)) {
            return Stream.empty();
        }
        var scanner = new ClassPathScanningCandidateComponentProvider(false) {
            /** Ignores {@code @Conditional}, which does not apply to the result of a factory method. */
            @Override
            protected boolean isCandidateComponent(MetadataReader reader) throws IOException {
                return new HasHandlers(annotations).match(reader, getMetadataReaderFactory());
            }

            @Override
            protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
                return definition.getMetadata().isConcrete();
            }
        };
        ClassLoader loader = beans.getBeanClassLoader();
        scanner.setResourceLoader(new DefaultResourceLoader(loader));
        // Boot's reader has these class files in its cache, from the scan for components.
        beans.getBeanProvider(MetadataReaderFactory.class).ifUnique(scanner::setMetadataReaderFactory);
        return AutoConfigurationPackages.get(beans).stream()
                .flatMap(name -> scanner.findCandidateComponents(name).stream())
                .map(definition -> Objects.requireNonNull(definition.getBeanClassName()))
                .flatMap(name -> load(name, loader));
    }

    private static Stream<Class<?>> load(String name, @Nullable ClassLoader loader) {
        try {
            return Stream.of(ClassUtils.forName(name, loader));
        } catch (ClassNotFoundException | LinkageError missingSupertype) {
            return Stream.empty();
        }
    }

    /** Matches a class that declares or inherits an annotated method. */
    private static final class HasHandlers extends AbstractTypeHierarchyTraversingFilter {
        private final HandlerAnnotations annotations;

        HasHandlers(HandlerAnnotations annotations) {
            super(true, true);
            this.annotations = annotations;
        }

        @Override
        protected boolean matchSelf(MetadataReader reader) {
            AnnotationMetadata metadata = reader.getAnnotationMetadata();
            return annotations.types().stream()
                    .anyMatch(annotation -> metadata.hasAnnotatedMethods(annotation.getName()));
        }

        /** Null has Spring read that class's file, which it may be unable to parse if it is the JDK's. */
        @Override
        protected @Nullable Boolean matchSuperClass(String name) {
            return (name.startsWith("java.") || name.startsWith("javax.")) ? Boolean.FALSE : null;
        }

        @Override
        protected @Nullable Boolean matchInterface(String name) {
            return matchSuperClass(name);
        }
    }
}
