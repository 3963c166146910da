package dev.cordon.json.jackson2;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.AbstractTypeResolver;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.Module.SetupContext;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.impl.MethodProperty;
import com.fasterxml.jackson.databind.deser.impl.NullsConstantProvider;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.NumberDeserializers;
import com.fasterxml.jackson.databind.deser.std.StdValueInstantiator;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedConstructor;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.AnnotatedWithParams;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.PotentialCreator;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.type.ReferenceType;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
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
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Changes how Jackson 2 reads. */
final class Jackson2Reading extends BeanDeserializerModifier {
    private final ObjectMapper original;
    private final JsonMapping mapping;
    private final boolean lenient;
    private final Map<Class<?>, RenameCheck> renameChecks = new ConcurrentHashMap<>();

    Jackson2Reading(ObjectMapper original, JsonMapping mapping, boolean lenient) {
        this.original = original;
        this.mapping = mapping;
        this.lenient = lenient;
    }

    void addTo(SetupContext context) {
        context.addBeanDeserializerModifier(this);
        context.appendAnnotationIntrospector(new Constructors());
        context.insertAnnotationIntrospector(new NopAnnotationIntrospector() {
            @Override
            public JsonIgnoreProperties.Value findPropertyIgnoralByName(MapperConfig<?> config, Annotated annotated) {
                return MappingRules.reportingUnknown(original.getDeserializationConfig()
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
                return ordered == null ? null : config.constructSpecializedType(type, ordered);
            }
        });
    }

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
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
    public JsonDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> found) {
        Class<?> type = bean.getBeanClass();
        if (!mapping.layouts().recordSerializer(type, found)) {
            return found;
        } else if (bean.getType().isAbstract()
                && !hasFactory(found)
                && type.isSealed()
                && bean.getObjectIdInfo() == null) {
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
    public JsonDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config, ArrayType type, BeanDescription bean, JsonDeserializer<?> found) {
        return keepingDigits(type.getRawClass(), found);
    }

    @Override
    public JsonDeserializer<?> modifyReferenceDeserializer(
            DeserializationConfig config, ReferenceType type, BeanDescription bean, JsonDeserializer<?> found) {
        return keepingDigits(type.getRawClass(), found);
    }

    private JsonDeserializer<?> keepingDigits(Class<?> type, JsonDeserializer<?> found) {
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
        public @Nullable PotentialCreator findDefaultCreator(
                MapperConfig<?> config,
                AnnotatedClass type,
                List<PotentialCreator> constructors,
                List<PotentialCreator> factories) {
            return constructors.stream()
                    .filter(each ->
                            FieldConstructor.of(each.creator().getMember()).isPresent())
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public @Nullable String findImplicitPropertyName(AnnotatedMember member) {
            return member instanceof AnnotatedParameter parameter
                    ? FieldConstructor.parameterName(parameter.getMember(), parameter.getIndex())
                    : null;
        }
    }

    private static final class WholeNumber extends DelegatingDeserializer {
        WholeNumber(JsonDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new WholeNumber(standard);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            if (!parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !parser.hasToken(JsonToken.START_ARRAY)) {
                return super.deserialize(parser, context);
            }
            String field = parser.currentName();
            TokenBuffer value = context.bufferAsCopyOfValue(parser);
            for (JsonParser tokens = value.asParser(); tokens.nextToken() != null; ) {
                if (tokens.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                    WholeNumbers.require(tokens.getDecimalValue(), field);
                }
            }
            return super.deserialize(value.asParserOnFirstToken(), context);
        }
    }

    /** Jackson reads a buffered float as a double and rounds that again, which can give the next float. */
    private static final class ExactFloat extends DelegatingDeserializer {
        ExactFloat(JsonDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new ExactFloat(standard);
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            JsonParser exact = new JsonParserDelegate(in) {
                @Override
                public float getFloatValue() throws IOException {
                    return hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !isNaN()
                            ? Float.parseFloat(getText())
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
        public Object createFromObjectWith(DeserializationContext context, Object[] arguments) throws IOException {
            return constructor.corrected(super.createFromObjectWith(context, arguments), arguments);
        }
    }

    /** Jackson also uses the deserializer of {@code Number} for a number that is declared as {@code Object}. */
    private static final class ExactNumber extends NumberDeserializers.NumberDeserializer {
        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return in.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !in.isNaN()
                    ? MappingRules.fraction(in.getText())
                    : super.deserialize(in, context);
        }
    }

    private final class JsonKey extends KeyDeserializer {
        private final JavaType type;

        JsonKey(JavaType type) {
            this.type = type;
        }

        @Override
        public @Nullable Object deserializeKey(String key, DeserializationContext context) throws IOException {
            if (key.startsWith("{")) {
                return mapping.read(key.getBytes(StandardCharsets.UTF_8), type);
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
        private final transient BeanDescription bean;

        /** The property that is being read, if it has names to ignore. */
        private final transient @Nullable BeanProperty property;

        Sealed(BeanDescription bean, @Nullable BeanProperty property) {
            super(bean);
            this.bean = bean;
            this.property = property;
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty owner)
                throws JsonMappingException {
            JsonDeserializer<?> found = super.createContextual(context, owner);
            return found instanceof Sealed && !ignoredNames(owner).isEmpty() ? new Sealed(bean, owner) : found;
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            if (!Jackson2Object.startsAt(in)) {
                TokenBuffer value = context.bufferAsCopyOfValue(in);
                return SealedTypes.constant(
                        handledType(), member -> context.readValue(value.asParserOnFirstToken(), member));
            }
            Jackson2Object stored = Jackson2Object.buffer(in, context);
            Class<?> member = SealedTypes.member(handledType(), stored.text(SealedTypes.TYPE_FIELD));
            JavaType type = context.constructSpecializedType(_baseType, member);
            return stored.readWith(
                    property == null
                            ? context.findRootValueDeserializer(type)
                            : context.findContextualValueDeserializer(type, property),
                    Map.of());
        }
    }

    private static final class RenameChecking extends DelegatingDeserializer {
        private final RenameCheck check;

        RenameChecking(JsonDeserializer<?> standard, RenameCheck check) {
            super(standard);
            this.check = check;
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new RenameChecking(standard, check);
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
                throws JsonMappingException {
            JsonDeserializer<?> found = super.createContextual(context, property);
            List<String> ignored = ignoredNames(property);
            return ignored.isEmpty() ? found : new RenameChecking(found.getDelegatee(), check.ignoring(ignored));
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            if (!Jackson2Object.startsAt(in)) {
                return super.deserialize(in, context);
            }
            Jackson2Object stored = Jackson2Object.buffer(in, context);
            return check.read(stored, renames -> stored.readWith(_delegatee, renames));
        }

        /** An unwrapped object shares its JSON with its owner, whose check covers both. */
        @Override
        @SuppressWarnings("unchecked")
        public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer names) {
            return (JsonDeserializer<Object>) _delegatee.unwrappingDeserializer(names);
        }
    }
}
