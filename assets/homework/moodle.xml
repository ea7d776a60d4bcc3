<?xml version="1.0" encoding="UTF-8"?>
{% import "homework/item.html" as item with context %}
{# All text in it is escaped as HTML, so none can end its CDATA section. #}
{% macro html(content) %}<text><![CDATA[{{ content | trim }}]]></text>{% endmacro %}
{# With the seed in its name, a second set does not mix with the first. #}
{% macro category(name) %}
  <question type="category">
    <category><text>$course$/top/FFN homework, seed {{ work.seed }}/{{ name }}</text></category>
  </question>
{% endmacro %}
<quiz>
{% for group in work.groups %}
{{ category(loop.index ~ ". " ~ group.title) }}
{% for variant in group.variants %}
  <question type="numerical">
    <name><text>{{ group.title }}, variant {{ "%04d" % loop.index }}</text></name>
    <questiontext format="html">{{ html(item.ask(group, variant)) }}</questiontext>
    <generalfeedback format="html">{{ html(item.working(group, variant)) }}</generalfeedback>
    <defaultgrade>1</defaultgrade>
    <answer fraction="100">
      <text>{{ variant.answer | int }}</text>
      <tolerance>0</tolerance>
    </answer>
{% for name, value in variant.slips.items() %}
    <answer fraction="0">
      <text>{{ value | int }}</text>
      <tolerance>0</tolerance>
      <feedback format="html">{{ html(item.slip(name, value)) }}</feedback>
    </answer>
{% endfor %}
  </question>
{% endfor %}
{% endfor %}
{% if work.quiz %}
{{ category("Multiple choice") }}
{% endif %}
{% for question in work.quiz %}
  <question type="multichoice">
    <name><text>Question {{ "%02d" % loop.index }}</text></name>
    <questiontext format="html"><text><![CDATA[<p>{{ literal(question.ask) }}</p>]]></text></questiontext>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <answernumbering>abc</answernumbering>
{% for answer in question.answers %}
    <answer fraction="{{ 100 if answer.right else 0 }}" format="html">
      {{ html(literal(answer.text)) }}
      <feedback format="html">{{ html(item.why(answer)) }}</feedback>
    </answer>
{% endfor %}
  </question>
{% endfor %}
</quiz>
