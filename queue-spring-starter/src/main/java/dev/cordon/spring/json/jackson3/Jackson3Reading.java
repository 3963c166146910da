package dev.cordon.spring.json.jackson3;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.cordon.json.mapping.JsonMapping;
import dev.cordon.json.mapping.MappingRules;
import dev.cordon.json.mapping.SealedTypes;
import dev.cordon.json.mapping.WholeNumbers;
import dev.cordon.json.reflect.FieldConstructor;
import dev.cordon.json.rename.RenameCheck;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.AbstractTypeResolver;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonModule.SetupContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.impl.MethodProperty;
import tools.jackson.databind.deser.impl.NullsConstantProvider;
import tools.jackson.databind.deser.jdk.NumberDeserializers;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.ext.jdk8.OptionalIntDeserializer;
import tools.jackson.databind.ext.jdk8.OptionalLongDeserializer;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.AnnotatedWithParams;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.introspect.PotentialCreator;
import tools.jackson.databind.module.SimpleDeserializers;
import tools.jackson.databind.type.ArrayType;
import tools.jackson.databind.util.NameTransformer;
import tools.jackson.databind.util.TokenBuffer;

/** Changes how Jackson 3 reads. */
final class Jackson3Reading extends ValueDeserializerModifier {
    private final ObjectMapper original;
    private final JsonMapping mapping;
    private final boolean lenient;
    private final Map<Class<?>, RenameCheck> renameChecks = new ConcurrentHashMap<>();

    Jackson3Reading(ObjectMapper original, JsonMapping mapping, boolean lenient) {
        this.original = original;
        this.mapping = mapping;
        this.lenient = lenient;
    }

    void addTo(SetupContext context) {
        context.addDeserializerModifier(this);
        if (lenient) {
            // Jackson 3 passes these two to no modifier.
            SimpleDeserializers optionals = new SimpleDeserializers();
            optionals.addDeserializers(Map.of(
                    OptionalInt.class,
                    new WholeNumber(new OptionalIntDeserializer()),
                    OptionalLong.class,
                    new WholeNumber(new OptionalLongDeserializer())));
            context.addDeserializers(optionals);
        }
        context.appendAnnotationIntrospector(new Constructors());
        context.insertAnnotationIntrospector(new NopAnnotationIntrospector() {
            @Override
            public JsonIgnoreProperties.Value findPropertyIgnoralByName(MapperConfig<?> config, Annotated annotated) {
                return MappingRules.reportingUnknown(original.deserializationConfig()
                        .getAnnotationIntrospector()
                        .findPropertyIgnoralByName(config, annotated));
            }
        });
        context.addKeyDeserializers(
                (type, config, bean) -> MappingRules.isJsonKey(type.getRawClass()) ? new JsonKey(type) : null);
        context.addAbstractTypeResolver(new AbstractTypeResolver() {
            @Override
            public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
                Class<?> ordered = MappingRules.orderKeeping(type.getRawClass());
                return ordered == null ? null : config.getTypeFactory().constructSpecializedType(type, ordered);
            }
        });
    }

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription.Supplier bean, BeanDeserializerBuilder builder) {
        Class<?> type = builder.getBuildMethod() == null
                ? bean.getBeanClass()
                : builder.getBuildMethod().getRawReturnType();
        Map<String, List<String>> readable = new HashMap<>();
        for (SettableBeanProperty property : (Iterable<SettableBeanProperty>) builder::getProperties) {
            readable.put(
                    property.getName(),
                    property.findAliases(config).stream()
                            .map(PropertyName::getSimpleName)
                            .toList());
        }
        mapping.layouts().namesToSkip(type, readable).forEach(builder::addIgnorable);
        for (String name : mapping.layouts().nullsToSkip(bean.getBeanClass())) {
            SettableBeanProperty property = builder.findProperty(PropertyName.construct(name));
            if (property instanceof MethodProperty) {
                builder.addOrReplaceProperty(property.withNullProvider(NullsConstantProvider.skipper()), true);
            }
        }
        builder.setIgnoreUnknownProperties(false);
        // With @JsonAnySetter no name is unknown, and no value is lost.
        if (builder.getAnySetter() == null) {
            boolean anyCase = config.isEnabled(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES);
            renameChecks.compute(
                    bean.getBeanClass(),
                    (unused, old) -> RenameCheck.of(
                            type, mapping.layouts(), readable, builder::hasIgnorable, renameChecks, anyCase));
        }
        if (builder.getValueInstantiator() instanceof StdValueInstantiator found
                && found.getClass() == StdValueInstantiator.class
                && found.getWithArgsCreator() != null) {
            keepScalarCreator(found, found.getWithArgsCreator());
            FieldConstructor.guessed(found.getWithArgsCreator().getMember())
                    .ifPresent(guessed -> builder.setValueInstantiator(new CorrectingInstantiator(found, guessed)));
        }
        return builder;
    }

    /** Jackson passes a bare string or number to a constructor of one parameter, but no longer once that has a name. */
    private static void keepScalarCreator(StdValueInstantiator instantiator, AnnotatedWithParams creator) {
        Class<?> parameter = FieldConstructor.onlyParameter(creator.getMember());
        if (parameter == String.class && !instantiator.canCreateFromString()) {
            instantiator.configureFromStringCreator(creator);
        } else if (parameter == Integer.class && !instantiator.canCreateFromInt()) {
            instantiator.configureFromIntCreator(creator);
        } else if (parameter == Long.class && !instantiator.canCreateFromLong()) {
            instantiator.configureFromLongCreator(creator);
        } else if (parameter == Double.class && !instantiator.canCreateFromDouble()) {
            instantiator.configureFromDoubleCreator(creator);
        } else if (parameter == BigDecimal.class && !instantiator.canCreateFromBigDecimal()) {
            instantiator.configureFromBigDecimalCreator(creator);
        }
    }

    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> found) {
        Class<?> type = bean.getBeanClass();
        if (!mapping.layouts().recordSerializer(type, found)) {
            return found;
        } else if (bean.getType().isAbstract()
                && !hasFactory(found)
                && type.isSealed()
                && bean.get().getObjectIdInfo() == null) {
            return new Sealed(bean, null);
        } else if (type == Number.class && !config.isEnabled(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)) {
            return new ExactNumber();
        } else if (WholeNumbers.include(type) || MappingRules.isFloat(type)) {
            return keepingDigits(type, found);
        }
        RenameCheck check = renameChecks.get(type);
        return check != null && (lenient || check.hasUnwrapped()) && found instanceof BeanDeserializerBase
                ? new RenameChecking(found, check)
                : found;
    }

    @Override
    public ValueDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config, ArrayType type, BeanDescription.Supplier bean, ValueDeserializer<?> found) {
        return keepingDigits(type.getRawClass(), found);
    }

    private ValueDeserializer<?> keepingDigits(Class<?> type, ValueDeserializer<?> found) {
        if (MappingRules.isFloat(type)) {
            return new ExactFloat(found);
        }
        return lenient && WholeNumbers.include(type) ? new WholeNumber(found) : found;
    }

    @Override
    public KeyDeserializer modifyKeyDeserializer(DeserializationConfig config, JavaType type, KeyDeserializer found) {
        if (!(found instanceof JsonKey)) {
            mapping.layouts().recordSerializer(type.getRawClass(), found);
        }
        return found;
    }

    /** The names that a property's {@code @JsonIgnoreProperties} leaves out of its value. */
    private static List<String> ignoredNames(@Nullable BeanProperty property) {
        JsonIgnoreProperties ignored = property == null ? null : property.getAnnotation(JsonIgnoreProperties.class);
        return ignored == null ? List.of() : List.of(ignored.value());
    }

    /** Whether an abstract type is created by a static method, and not by a constructor, which would fail. */
    private static boolean hasFactory(Object deserializer) {
        return !(deserializer instanceof AbstractDeserializer)
                && !(deserializer instanceof BeanDeserializerBase standard
                        && standard.getValueInstantiator().getWithArgsCreator() instanceof AnnotatedConstructor);
    }

    /** Names the {@link FieldConstructor} of a class, unless an annotation or a module names another. */
    private static final class Constructors extends NopAnnotationIntrospector {
        @Override
        public @Nullable PotentialCreator findPreferredCreator(
                MapperConfig<?> config,
                AnnotatedClass type,
                List<PotentialCreator> constructors,
                List<PotentialCreator> factories,
                Optional<PotentialCreator> emptyConstructor) {
            return constructors.stream()
                    .filter(each ->
                            FieldConstructor.of(each.creator().getMember()).isPresent())
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public @Nullable String findImplicitPropertyName(MapperConfig<?> config, AnnotatedMember member) {
            return member instanceof AnnotatedParameter parameter
                    ? FieldConstructor.parameterName(parameter.getMember(), parameter.getIndex())
                    : null;
        }
    }

    private static final class WholeNumber extends DelegatingDeserializer {
        WholeNumber(ValueDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new WholeNumber(standard);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !parser.hasToken(JsonToken.START_ARRAY)) {
                return super.deserialize(parser, context);
            }
            String field = parser.currentName();
            TokenBuffer value = context.bufferAsCopyOfValue(parser);
            for (JsonParser tokens = value.asParser(context); tokens.nextToken() != null; ) {
                if (tokens.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                    try {
                        WholeNumbers.require(tokens.getDecimalValue(), field);
                    } catch (IOException e) {
                        throw JacksonIOException.construct(e);
                    }
                }
            }
            return super.deserialize(value.asParserOnFirstToken(context), context);
        }
    }

    /** Jackson reads a buffered float as a double and rounds that again, which can give the next float. */
    private static final class ExactFloat extends DelegatingDeserializer {
        ExactFloat(ValueDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new ExactFloat(standard);
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            JsonParser exact = new JsonParserDelegate(in) {
                @Override
                public float getFloatValue() {
                    return hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !isNaN()
                            ? Float.parseFloat(getString())
                            : super.getFloatValue();
                }
            };
            return super.deserialize(exact, context);
        }
    }

    private static final class CorrectingInstantiator extends StdValueInstantiator {
        private final FieldConstructor constructor;

        CorrectingInstantiator(StdValueInstantiator standard, FieldConstructor constructor) {
            super(standard);
            this.constructor = constructor;
        }

        @Override
        public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
            return constructor.corrected(super.createFromObjectWith(context, arguments), arguments);
        }
    }

    /** Jackson also uses the deserializer of {@code Number} for a number that is declared as {@code Object}. */
    private static final class ExactNumber extends NumberDeserializers.NumberDeserializer {
        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            return in.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !in.isNaN()
                    ? MappingRules.fraction(in.getString())
                    : super.deserialize(in, context);
        }
    }

    private final class JsonKey extends KeyDeserializer {
        private final JavaType type;

        JsonKey(JavaType type) {
            this.type = type;
        }

        @Override
        public @Nullable Object deserializeKey(String key, DeserializationContext context) {
            if (key.startsWith("{")) {
                try {
                    return mapping.read(key.getBytes(StandardCharsets.UTF_8), type);
                } catch (IOException e) {
                    throw JacksonIOException.construct(e);
                }
            }
            // The application has a format of its own for this key.
            JavaType map =
                    context.getTypeFactory().constructMapType(Map.class, type, context.constructType(Object.class));
            return original.<Map<?, ?>>treeToValue(original.createObjectNode().put(key, 0), map)
                    .keySet()
                    .iterator()
                    .next();
        }
    }

    /** Jackson does not call {@link #deserialize} if the type has {@code @JsonTypeInfo}. */
    private static final class Sealed extends AbstractDeserializer {
        private final transient BeanDescription.Supplier bean;

        /** The property that is being read, if it has names to ignore. */
        private final transient @Nullable BeanProperty property;

        Sealed(BeanDescription.Supplier bean, @Nullable BeanProperty property) {
            super(bean.getType());
            this.bean = bean;
            this.property = property;
        }

        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty owner) {
            ValueDeserializer<?> found = super.createContextual(context, owner);
            return found instanceof Sealed && !ignoredNames(owner).isEmpty() ? new Sealed(bean, owner) : found;
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            try {
                if (!Jackson3Object.startsAt(in)) {
                    TokenBuffer value = context.bufferAsCopyOfValue(in);
                    return SealedTypes.constant(
                            handledType(), member -> context.readValue(value.asParserOnFirstToken(context), member));
                }
                Jackson3Object stored = Jackson3Object.buffer(in, context);
                Class<?> member = SealedTypes.member(handledType(), stored.text(SealedTypes.TYPE_FIELD));
                JavaType type = context.constructSpecializedType(_baseType, member);
                return stored.readWith(
                        property == null
                                ? context.findRootValueDeserializer(type)
                                : context.findContextualValueDeserializer(type, property),
                        Map.of());
            } catch (IOException e) {
                throw JacksonIOException.construct(e);
            }
        }
    }

    private static final class RenameChecking extends DelegatingDeserializer {
        private final RenameCheck check;

        RenameChecking(ValueDeserializer<?> standard, RenameCheck check) {
            super(standard);
            this.check = check;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new RenameChecking(standard, check);
        }

        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            ValueDeserializer<?> found = super.createContextual(context, property);
            List<String> ignored = ignoredNames(property);
            return ignored.isEmpty() ? found : new RenameChecking(found.getDelegatee(), check.ignoring(ignored));
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            if (!Jackson3Object.startsAt(in)) {
                return super.deserialize(in, context);
            }
            Jackson3Object stored = Jackson3Object.buffer(in, context);
            try {
                return check.read(stored, renames -> stored.readWith(_delegatee, renames));
            } catch (IOException e) {
                throw JacksonIOException.construct(e);
            }
        }

        /** An unwrapped object shares its JSON with its owner, whose check covers both. */
        @Override
        @SuppressWarnings("unchecked")
        public ValueDeserializer<Object> unwrappingDeserializer(DeserializationContext context, NameTransformer names) {
            return (ValueDeserializer<Object>) _delegatee.unwrappingDeserializer(context, names);
        }
    }
}
