<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to the formatter. These are the rules it cannot hold. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="450"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="IllegalImport">
      <property name="regexp" value="true"/>
      <property name="illegalPkgs" value="sun,org\.mockito,.*\.shaded,.*\.relocated"/>
    </module>
    <module name="PackageName">
      <property name="format" value="^dev\.bergwatch(\.(?!utils?\b)[a-z]+)+$"/>
    </module>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="ConstantName"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="OneTopLevelClass"/>
    <module name="ModifierOrder"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="Thread\.sleep\(|TimeUnit\.[A-Z]+\.sleep\("/>
      <property name="message" value="Wait for a condition, not for time to pass."/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="\.printStackTrace\(\)"/>
      <property name="message" value="Report a failure as one line, or log it."/>
    </module>
  </module>
</module>
