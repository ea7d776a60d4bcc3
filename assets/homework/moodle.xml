<?xml version="1.0" encoding="UTF-8"?>
{% import "homework/item.html" as item with context %}
{# All text in it is escaped as HTML, so none can end its CDATA section. #}
{% macro html(content) %}<text><![CDATA[{{ content | trim }}]]></text>{% endmacro %}
{# With the seed and the notation in its name, a second set does not mix with the first. #}
{% macro category(name) %}
{% set whole = _("FFN homework, seed %(seed)s, columns", seed=work.seed) if work.columns else _("FFN homework, seed %(seed)s", seed=work.seed) %}
  <question type="category">
    <category><text>$course$/top/{{ whole }}/{{ name }}</text></category>
  </question>
{% endmacro %}
{# A random question stands alone, with no introduction to hold the rules. #}
{% macro question_text(group, variant) %}{{ item.ask(group, variant) }}<p>{{ item.rules() }}</p>{% endmacro %}
<quiz>
{% for group in work.groups %}
{{ category(group.number ~ ". " ~ group.title | translated) }}
{% for variant in group.variants %}
  <question type="numerical">
    <name><text>{{ item.variant_name(group, "%04d" % loop.index) }}</text></name>
    <questiontext format="html">{{ html(question_text(group, variant)) }}</questiontext>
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
{{ category(_("Multiple choice")) }}
{% endif %}
{% for question in work.quiz %}
  <question type="multichoice">
    <name><text>{{ _("Question %(number)s", number="%02d" % loop.index) }}</text></name>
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
