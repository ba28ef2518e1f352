{# {{ ref('commented') }} #}
select {{ quoted(['id', 'name']) }} from {{ source("raw", "riders") }} where note <> '{% raw %}{{ ref('raw') }}{% endraw %}'
