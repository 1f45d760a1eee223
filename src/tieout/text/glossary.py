"""Words that mean the same in a report of results, in English and in other languages.

Each entry maps the English word that the rest of tieout uses to its other forms. A form that ends in
`*` is a prefix. Latin forms are written without accents.
"""

SYNONYMS = {
    "accuracy": "acc accurate exactitud acuracia exactitude "
    "genauigkeit точност* 准确率 準確率 精度 正解率 정확도",
    "precision": "prec precisao 精确率 適合率 정밀도",
    "recall": "sensibilidad revocacao rappel полнот* 召回率 召回 再現率 재현율",
    "loss": "perdida perda perte verlust потер* 损失 損失 손실",
    "error": "err erro erros errores erreur fehler ошибк* 误差 错误 誤差 エラー 오차 오류",
    "perplexity": "ppl perplejidad 困惑度 パープレキシティ",
    "auc": "auroc",
    "correlation": "corr correlacion correlacao корреляц* 相关 相関 상관",
    "similarity": "sim 相似度 類似度 유사도",
    "score": "puntuacion 得分 分数 スコア 점수",
    "reward": "recompensa наград* 奖励 報酬 보상",
    "success": "successful succeeded exito sucesso успе* 成功 성공",
    "failure": "fail failed fails fallo falha 失败 失敗 실패",
    "time": "duration dur elapsed runtime took wallclock tiempo "
    "tempo temps zeit врем* 时间 耗时 用时 時間 시간",
    "latency": "lat latencia latence задержк* 延迟 时延 レイテンシ 遅延 지연",
    "throughput": "rendimiento vazao durchsatz пропускн* 吞吐 スループット 처리량",
    "speed": "velocidad velocidade vitesse скорост* 速度 속도",
    "speedup": "aceleracion ускорен* 加速 高速化",
    "memory": "mem ram vram rss memoria memoire speicher памят* 内存 显存 メモリ 메모리",
    "size": "tamano tamanho taille размер* 大小 サイズ 크기",
    "cost": "price usd costo coste custo kosten стоимост* 成本 费用 コスト 비용",
    "parameter": "param params parametro* параметр* 参数 パラメータ 파라미터 매개변수",
    "token": "tok toks トークン 토큰",
    "train": "trn entrenamiento treino treinamento entrainement обучен* 训练 訓練 学習 학습 훈련",
    "validation": "val valid dev validacion validacao валидац* 验证 検証 검증",
    "test": "prueba teste тест* 测试 テスト 테스트",
    "evaluation": "eval evaluacion avaliacao 评估 评测 評価 평가",
    "inference": "infer inferencia 推理 推論 추론",
    "baseline": "基线 基准 ベースライン 베이스라인 базов*",
    "mean": "avg average averages averaged averaging promedio media medio moyenne mittelwert durchschnitt* "
    "средн* 平均 均值 평균",
    "median": "p50 mediana mediane медиан* 中位数 中央値 중앙값",
    "std": "stdev stddev sd stds desviacion desvio standardabweichung 标准差 標準偏差 표준편차",
    "stderr": "sem se stderrs 标准误 標準誤差",
    "variance": "var varianza 方差 分散 분산",
    "ci": "ci95 ic intervalo 置信区间 信頼区間 区間 신뢰구간",
    "total": "sum overall cumulative combined suma soma gesamt всего итого 总 合计 共 合計 총 전체",
    "count": "num cnt number occurrences cantidad numero количеств* 数量 次数 件数 개수",
    "share": "fraction frac proportion percentage percent pct proporcion доля 占比 比例 割合 비율",
    "rate": "tasa taxa taux 率",
    "max": "maximum highest peak largest greatest maximo maxima максим* 最大 最高 峰值 최대 최고",
    "min": "minimum lowest smallest minimo minima миним* 最小 最低 최소 최저",
    "best": "mejor melhor meilleur beste лучш* 最佳 最优 最好 最良 ベスト 최적",
    "worst": "peor pior худш* 最差 最悪",
    "final": "last end ending ended ultimo итогов* 最终 最后 最終 최종",
    "first": "initial initially start starting beginning inicial начальн* 初始 初期 초기",
    "lower": "lo",
    "upper": "hi",
    "difference": "diff delta δ gap diferencia diferenca разниц* 差异 差值 差距 差分 차이",
    "improvement": "improve gain gains boost boosts boosted boosting enhance "
    "enhanced enhances verbesser* uplift mejora* melhoria "
    "улучш* 提升 提高 改善 改进 向上 향상 개선",
    "increase": "rise rises rose rising grew grow grows growth raises raised "
    "steig* stieg aument* рост* увелич* 增加 增长 上升 増加 증가",
    "decrease": "reduce reduces reduced reducing reduction reductions drop drops dropped dropping fell falls "
    "decline declines declined cut cuts lowers lowered sinkt sank senkt "
    "savings saving saves reduc* disminu* queda сниж* уменьш* "
    "降低 减少 下降 削減 低下 減少 감소",
    "faster": "schneller rapido быстрее 更快 高速 빠른",
    "without": "wo no off sin sans ohne без 无 なし",
    "epoch": "ep epoca epocas epoque epoche* эпох* 轮 エポック 에폭 에포크",
    "step": "iter iters iteration iterations timestep timesteps updates paso pasos passo passos шаг* итерац* "
    "步 迭代 ステップ 스텝",
    "seed": "semilla* semente* 种子 シード 시드",
    "batch": "bs bsz minibatch lote батч* 批大小 批量 批次 バッチ 배치",
    "lr": "学习率 学習率 학습률 lernrate",
    "layer": "capa capas camada* couche* schicht* слой слоя слоев 层 層 레이어",
    "dimension": "dim dims dimensional dimensionality dimensao размерност* 维度 维 次元 차원",
    "length": "len longitud 长度 長さ 길이",
    "sequence": "seq",
    "context": "ctx 上下文 コンテキスト",
    "threshold": "thresh thr cutoff umbral limiar seuil порог* 阈值 閾値 임계값",
    "temperature": "temp temperatura 温度 온도",
    "sample": "muestra* amostra* выборк* 样本 サンプル 샘플",
    "image": "img imagen imagenes imagem imagens изображен* 图像 图片 画像 이미지",
    "class": "clase clases classe 类别 クラス 클래스",
    "run": "corrida* ejecucion* execucao execucoes запуск*",
    "thread": "hilos поток* 线程 スレッド 스레드",
    "connection": "conexiones conexoes соединен* 连接 接続",
    "request": "req reqs запрос* 请求 リクエスト 요청",
    "model": "modelo modelos modele modell модел* 模型 モデル 모델",
    "weight": "peso pesos 权重 重み 가중치",
    "configuration": "config cfg configuracion configuracao конфигурац* 配置 構成",
    "setup": "设置 环境 設定 環境 설정 환경 настройк*",
    "method": "methodology metodo metodos metodologia methode метод* 方法 手法 방법",
    "result": "resultado resultados resultats ergebnis* результат* 结果 結果 결과",
    "dataset": "数据集 データセット 데이터셋 датасет*",
    "experiment": "experimento* эксперимент* 实验 実験 실험",
    "target": "objetivo цель цели 目标 目標 목표",
    "limit": "limite лимит* 上限 限制 制限 제한",
    "question": "pregunta* pergunta* вопрос* 问题 質問 질문 문항",
    "task": "tarea* tarefa* задач* 任务 タスク 태스크 과제",
    "hyperparameter": "hiperparametro* гиперпараметр* 超参数 ハイパーパラメータ 하이퍼파라미터",
    "hardware": "硬件 ハードウェア 하드웨어",
    "analysis": "analisis analise анализ* 分析 분석",
    "conclusion": "conclusiones conclusao вывод* 结论 結論 결론",
    "comparison": "comparacion comparacao сравнен* 对比 比较 比較 비교",
    "performance": "desempeno desempenho производительност* 性能 성능",
    "ours": "our proposed nuestro nuestra nosso nossa 本文 我们 本研究 提案 제안",
}

PHRASES = {
    "learning rate": "lr",
    "tasa aprendizaje": "lr",
    "taxa aprendizado": "lr",
    "standard deviation": "std",
    "std dev": "std",
    "standard error": "stderr",
    "std err": "stderr",
    "confidence interval": "ci",
    "exact match": "em",
    "effect size": "cohen",
    "weight decay": "wd",
    "speed up": "speedup",
    "mean squared": "mse",
    "mean absolute": "mae",
    "p value": "pvalue",
    "p val": "pvalue",
}

STOP_WORDS = frozenset(
    """a about above across after again against all also although am among an and any approximately
    are around as at be because been before being below between both but by can compared could did
    do does during each either even every for from further had has have having here how however i if
    in indicating indicates into is it its just may might more most much must nearly neither nor not
    of only onto or other our out over own per quite rather representing represents respectively
    roughly same should show showed shown showing shows since so some still such than that the their
    them then there therefore these they this those though through thus to too under until upon us
    use used uses using versus very via vs was we were what when where whereas whether which while
    who whose why will with within would yet you your achieve achieved achieves achieving reach
    reached reaches reaching obtain obtained obtains yield yields yielded give gives significantly
    slightly notably table figure fig section see json jsonl csv tsv txt log logs yaml yml md de del
    la el los las en con por para que un una y o al lo su es da do das dos em com os as um uma na le
    les des du et der die und mit von zu im ist в и на с по для не что из от при""".split()
) - {"our", "lo"}

GENERIC_WORDS = """model result value data metric score method approach experiment performance run output info
summary report benchmark analysis evaluation system set dataset name type stats statistics number rate
comparison overall total result measure measured main""".split()
"""So common in this field that sharing one says little."""
